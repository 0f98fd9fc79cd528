#!/usr/bin/env bash
# Installs what is missing, on Debian or Ubuntu:  deps.sh BUILD_FOLDER [test] [full] [slurm] [ports] [offload] [lint] [package]
# Without root, the libraries that the harness cannot do without are unpacked into the build folder.
set -euo pipefail

build=$1
shift
wanted=" $* "

tools=(make gcc g++ pkg-config)
libraries=(libcli11-dev nlohmann-json3-dev libfmt-dev libtoml11-dev)
optional=(libopenblas-openmp-dev liblapacke-dev libpapi-dev libbenchmark-dev)
optional+=(ocl-icd-opencl-dev opencl-clhpp-headers python3 python3-venv)
python_lists=(make/requirements-report.txt)
if [[ $wanted == *" test "* ]]; then
  libraries+=(libgtest-dev)
  optional+=(papi-tools clang-19 clang-tools-19 libomp-19-dev libstarpu-dev libopenmpi-dev openmpi-bin pocl-opencl-icd)
  optional+=(cmake dpkg-dev lld-19 wasi-libc libclang-rt-19-dev-wasm32)
  # On Ubuntu these would bring a snap, which cannot open the tests' files.
  if grep -qsx ID=debian /etc/os-release; then optional+=(chromium chromium-driver); fi
  python_lists+=(make/requirements-test.txt)
fi
if [[ $wanted == *" full "* ]]; then
  optional+=(oclgrind)
fi
if [[ $wanted == *" full "* || $wanted == *" ports "* ]]; then
  optional+=(g++-11 gcc-aarch64-linux-gnu g++-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user)
  optional+=(gcc-arm-none-eabi libnewlib-arm-none-eabi)
fi
# Not for every tester, since these packages start services.
if [[ $wanted == *" full "* || $wanted == *" slurm "* ]]; then
  optional+=(slurmctld slurmd slurm-client munge)
fi
if [[ $wanted == *" offload "* || $wanted == *" ports "* ]]; then
  optional+=(gcc-offload-nvptx clang-19 clang-tools-19 libomp-19-dev)
fi
if [[ $wanted == *" package "* ]]; then
  tools+=(dpkg-dev)
fi
if [[ $wanted == *" lint "* ]]; then
  tools+=(shellcheck clang-format-22 clang-tidy-22)
  python_lists+=(make/requirements-lint.txt)
fi

say() { echo "deps: $*" >&2; }

missing() {
  for package; do
    dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
      [[ -e $build/deps/$package.settled ]] || echo "$package"
  done
}

# Unpacked here, or not to be had on this system: either way, not worth asking for again.
settle() { mkdir -p "$build/deps" && touch "$build/deps/$1.settled"; }

install_as_root() {
  local as_root=("$@") packages=()
  "${as_root[@]}" apt-get update -qq
  for package in "${absent[@]}"; do
    if [[ " ${optional[*]} " != *" $package "* ]] || apt-get install -s "$package" &>/dev/null; then
      packages+=("$package")
    else
      say "$package is not to be had on this system, so what needs it is left out"
      settle "$package"
    fi
  done
  ((${#packages[@]})) || return 0
  say "installing ${packages[*]}"
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get -o DPkg::Lock::Timeout=300 install -qq -y --no-install-recommends "${packages[@]}" >/dev/null
}

unpack_without_root() {
  local needed left_out
  mapfile -t needed < <(missing "${libraries[@]}")
  mapfile -t left_out < <(missing "${tools[@]}" "${optional[@]}")
  if ((${#left_out[@]})); then
    say "without root, going on without these; to get them: sudo apt-get install ${left_out[*]}"
  fi
  ((${#needed[@]})) || return 0

  say "without root, unpacking ${needed[*]} into $build/deps"
  mkdir -p "$build/deps/apt/"{lists/partial,cache}
  local apt own
  apt=$(realpath "$build/deps/apt")
  own=(-o "Dir::State::Lists=$apt/lists" -o "Dir::Cache=$apt/cache")
  apt-get "${own[@]}" update -qq
  for package in "${needed[@]}"; do
    # fmt has a compiled part, in a package whose name carries its version.
    (cd "$apt" && { echo "$package" && apt-cache "${own[@]}" depends "$package" |
      sed -n 's/.*Depends: \(libfmt[0-9]*\)$/\1/p'; } | xargs apt-get "${own[@]}" download -qq)
    for file in "$apt"/*.deb; do
      dpkg-deb -x "$file" "$build/deps"
      rm "$file"
    done
    settle "$package"
  done
  rm -r "$apt"
}

if ! command -v apt-get >/dev/null; then
  say "this is not Debian or Ubuntu: install the equivalents of ${tools[*]} ${libraries[*]}"
  say "and, if you like, of ${optional[*]}"
else
  mapfile -t absent < <(missing "${tools[@]}" "${libraries[@]}" "${optional[@]}")
  if ((${#absent[@]} == 0)); then
    :
  elif ((EUID == 0)); then
    install_as_root
  elif sudo -n true 2>/dev/null || { [[ -t 0 && $(id -Gn) =~ sudo|admin|wheel ]] && sudo -v; }; then
    install_as_root sudo
  else
    unpack_without_root
  fi
fi

install_python_lists() {
  for list in "${python_lists[@]}"; do
    installed=$build/venv/$(basename "$list")
    cmp -s "$list" "$installed" && continue
    say "installing $(grep -v '^#' "$list" | xargs) into $build/venv"
    [[ -x $build/venv/bin/pip ]] || python3 -m venv "$build/venv" >&2 || return
    "$build/venv/bin/pip" install -q --disable-pip-version-check --retries 1 -r "$list" || return
    cp "$list" "$installed"
  done
}

had_venv=$([[ ! -e $build/venv ]] || echo yes)
if ! install_python_lists; then
  # A half-made one would hide the packages of the system's Python.
  [[ $had_venv ]] || rm -rf "$build/venv"
  [[ $wanted != *" test "* ]] || exit 1
  say "going on without the packages of reports; to get them:" \
    "sudo apt-get install python3-matplotlib python3-scipy python3-jinja2"
fi
