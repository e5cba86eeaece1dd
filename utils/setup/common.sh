# Shared by the set-up scripts.

die() {
  echo "sycl-suite: error: $*" >&2
  exit 2
}

# Prints the folder that holds downloads, which all checkouts share.
download_root() {
  local root=${XDG_CACHE_HOME:-$HOME/.cache}/sycl-suite
  # conda's compilers cannot be installed below a path with spaces.
  if [[ $root == *[[:space:]]* ]]; then
    root=/var/tmp/sycl-suite-$UID
    [[ -d $root ]] || mkdir -m 700 "$root"
    [[ -O $root && ! -L $root ]] || die "$root is not yours: set XDG_CACHE_HOME to a path without spaces"
  fi
  echo "$root"
}

# provide DIR COMMAND... runs COMMAND to fill DIR, unless an earlier call finished doing so.
# The marker is written last, so an interrupted call starts afresh, and a second caller waits.
provide() {
  local directory=$1
  shift
  [[ -e $directory/.complete ]] && return
  command -v flock >/dev/null || die "flock is missing: install util-linux"
  mkdir -p "${directory%/*}" || die "cannot write to ${directory%/*}: set XDG_CACHE_HOME"
  {
    flock --nonblock 9 || {
      echo "sycl-suite: waiting for another set-up to finish" >&2
      flock 9
    }
    [[ -e $directory/.complete ]] && return
    rm -rf "$directory"
    "$@" >&2 && touch "$directory/.complete"
  } 9>"$directory.lock"
}

# conda_create PREFIX SPEC... installs packages from conda-forge.
conda_create() {
  local prefix=$1 tool
  shift
  for tool in micromamba mamba conda "${MAMBA_EXE:-}" "${CONDA_EXE:-}"; do
    if command -v "$tool" >/dev/null; then
      echo "sycl-suite: installing $1 and its companions into $prefix (once; this takes minutes)"
      "$tool" create --yes --prefix "$prefix" --override-channels --channel conda-forge "$@" </dev/null
      return
    fi
  done
  die "no package manager found: install micromamba, mamba or conda"
}
