# Runs each pair of a program built on twins.hpp. Only the faulty twin may fail, and it must.
set -e
for name in $("$1"); do
  "$1" "$name" 0
  echo "twins $name"
  if "$1" "$name" 1; then
    echo "the faulty twin passed"
    exit 1
  fi
done
