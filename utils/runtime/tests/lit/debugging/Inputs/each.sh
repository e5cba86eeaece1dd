# Runs each mistake of finding_details.cpp.
for mistake in 0 1 2 3 4 5; do
  "$1" $mistake || true
done
