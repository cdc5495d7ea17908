# shellcheck shell=bash
# The environments of .ci/test-ros. Each use_* function prepares one and sets RM_ROS_PYTHON.

# Succeeds if there is a ROS 2, sourcing the newest in /opt/ros if none is sourced yet.
find_ros() {
    local setup newest=""
    if [[ -n ${AMENT_PREFIX_PATH:-} ]] && command -v ros2 >/dev/null; then return; fi
    for setup in /opt/ros/*/setup.bash; do
        if [[ -x ${setup%/*}/bin/ros2 ]]; then newest=$setup; fi
    done
    [[ -n $newest ]] || return 1
    source_ros "$newest"
}

source_ros() {
    set +u # ROS's scripts read unset variables.
    # shellcheck source=/dev/null
    source "$1"
    set -u
}

apt_install() {
    if ((EUID != 0)) || ! command -v apt-get >/dev/null; then
        die "$1 is missing. On Debian or Ubuntu, run: sudo apt-get install $1"
    fi
    apt-get -qq update
    DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends "$1"
}

# make_venv DIR PYTHON [OPTION...]
make_venv() {
    [[ ! -x $1/bin/pip ]] || return 0
    "$2" -c 'import ensurepip' 2>/dev/null || apt_install python3-venv
    "$2" -m venv --clear "${@:3}" "$1"
}

# A finished environment records what it was made from, and is updated when that changes.
inputs=$(cat setup.py "${BASH_SOURCE[0]}" | cksum)
is_current() {
    grep -qsxF "$inputs" "$1/.complete"
}

# install_project DIR [REQUIREMENT...]
install_project() {
    echo "Installing rm_robot and its libraries into ${1##*/}"
    # ROS's binaries are built against numpy 1, and its pytest plugins crash pytest 9.
    # In compat mode, a new top-level package is found without installing again.
    "$1/bin/python" -m pip install --quiet --disable-pip-version-check \
        --editable '.[test]' --config-settings editable_mode=compat \
        'numpy<2' 'pytest==7.4.*' "${@:2}"
}

use_installed_ros() {
    local env="$PWD/.venv-ros-${ROS_DISTRO:-installed}"
    echo "Using the installed ROS 2 ${ROS_DISTRO:-} ($(command -v ros2))"
    RM_ROS_PYTHON="$env/bin/python"
    is_current "$env" || make_ros_venv "$env"

    echo "Building the workspace"
    PATH="$env/bin:$PATH" colcon --log-base /dev/null build --symlink-install --base-paths . \
        --build-base "$env/build" --install-base "$env/install"
    source_ros "$env/install/setup.bash"
}

make_ros_venv() {
    local env=$1 shebang python
    # rclpy was built for the interpreter that runs the ros2 command.
    read -ra shebang < <(sed -n '1s/^#!//p' "$(command -v ros2)")
    python=$("${shebang[@]}" -c 'import sys; print(sys.executable)')
    make_venv "$env" "$python" --system-site-packages
    # That interpreter may be in a venv, whose packages ROS needs and a new venv does not inherit.
    "$python" -c 'import site; print(*site.getsitepackages(), sep="\n")' \
        >"$("$RM_ROS_PYTHON" -c 'import site; print(site.getsitepackages()[0])')/ros.pth"
    install_project "$env" colcon-{bash,output,package-selection,recursive-crawl,ros,test-result}
    # The system's colcon lacks the extensions above.
    printf '#!/usr/bin/env bash\nexec %q -m colcon "$@"\n' "$RM_ROS_PYTHON" >"$env/bin/colcon"
    chmod +x "$env/bin/colcon"
    echo "$inputs" >"$env/.complete"
}

use_pypi_ros() {
    local env="$PWD/.venv-ros-pypi" python="${PYTHON:-python3}" how=natively
    RM_ROS_PYTHON="$env/bin/python"
    if [[ $(uname -m) != x86_64 ]]; then
        how="under emulation"
        RM_ROS_EMULATED=1
        RM_ROS_PYTHON="$env/x86/bin/python"
        python=/usr/bin/python3 # The same version as the distribution's x86-64 Python.
        unset PYTHONDONTWRITEBYTECODE # Or pytest compiles its plugins again at every start.
        command -v qemu-x86_64-static >/dev/null || apt_install qemu-user-static
    fi
    echo "Using PyPI's x86-64 build of ROS 2 Jazzy $how. It has no launch, TF, rosbag2 or ros2."

    # Keep a sourced ROS out. Setting the library path here spares each Python the restart
    # with which these wheels would otherwise set it.
    unset PYTHONPATH AMENT_PREFIX_PATH CMAKE_PREFIX_PATH RMW_IMPLEMENTATION ROS_DISTRO
    export LD_LIBRARY_PATH="$env/lib" _ROS_WHEELS_BOOTSTRAP_COMPLETE=1
    is_current "$env" || make_pypi_venv "$env" "$python"

    echo "Building the interfaces"
    AMENT_PREFIX_PATH=$env cmake --build "$env/build" -j "$(nproc)" >"$env/build.log" 2>&1 ||
        { tail -n 40 "$env/build.log" >&2 && die "the build failed: see $env/build.log"; }
}

make_pypi_venv() {
    local env=$1
    make_venv "$env" "$2"
    # Told this platform, a native pip picks x86-64 wheels, far faster than an emulated one.
    # The generators' wheels do not declare the build tools that they need.
    _PYTHON_HOST_PLATFORM=linux-x86_64 install_project "$env" \
        'ros-jazzy-rclpy[fastrtps]==7.1.6' 'ros-jazzy-common-interfaces==5.3.6' \
        ros-jazzy-rosidl-{core-generators==0.2.0,default-generators==1.6.0} \
        ros-jazzy-ament-cmake{,-gmock,-gtest,-include-directories,-pytest}==2.5.4 \
        ros-jazzy-{ament-cmake-ros==0.12.0,ament-package==0.16.4,python-cmake-module==0.11.1} \
        catkin_pkg==1.1.1 empy==3.3.4 setuptools==80.9.0
    # Many wheels bundle the same libraries. One folder is quicker to search than dozens.
    find "$env"/lib/python3*/site-packages/ros_*.libs -type f -exec ln -sf {} "$env/lib" \;
    if [[ -n $RM_ROS_EMULATED ]]; then make_emulated_python "$env"; fi
    configure_interfaces "$env"
    echo "$inputs" >"$env/.complete"
}

# The build is used where it lies: installing it would also copy the rm_* packages.
configure_interfaces() {
    local env=$1 site headers compiler=g++ package=g++ cross=()
    site=$(echo "$env"/lib/python3*/site-packages)
    headers=$("$env/bin/python" -c 'import sysconfig; print(sysconfig.get_path("include"))')
    if [[ -n $RM_ROS_EMULATED ]]; then # The generators run natively, and the compilers cross.
        compiler=x86_64-linux-gnu-g++ package=g++-x86-64-linux-gnu
        cross=(CC=x86_64-linux-gnu-gcc CXX="$compiler"
            CFLAGS="-idirafter ${env@Q}/x86/root/usr/include") # For x86-64's pyconfig.h.
    fi
    command -v "$compiler" >/dev/null || apt_install "$package"
    command -v cmake >/dev/null || apt_install cmake
    command -v ninja >/dev/null || apt_install ninja-build
    [[ -f $headers/Python.h ]] || apt_install python3-dev
    # These name Python's headers on the machine that built the wheels.
    sed -i '/INTERFACE_INCLUDE_DIRECTORIES/s/".*"/""/' "$env"/share/*/cmake/*_pyExport.cmake
    rm -rf "$env/build"
    # CMake accepts numpy's headers inside the source tree only if they are under the prefix.
    env "${cross[@]}" AMENT_PREFIX_PATH="$env" cmake -B "$env/build" -G Ninja --log-level=ERROR \
        -DCMAKE_INSTALL_PREFIX="$env" -DCMAKE_PREFIX_PATH="$env" -DBUILD_TESTING=OFF \
        -DCMAKE_LIBRARY_OUTPUT_DIRECTORY="$env/lib" -DPython3_EXECUTABLE="$env/bin/python" \
        -DPython3_NumPy_INCLUDE_DIR="$site/numpy/core/include"
    ln -sfn "$env/build/rosidl_generator_py/rm_robot" "$site/rm_robot"
}

# Makes $1/x86, a venv that shares the packages of $1 and whose python is emulated.
make_emulated_python() {
    local x86="$1/x86" root="$1/x86/root" libraries
    [[ -d $root/usr/include/x86_64-linux-gnu ]] || unpack_x86_python "$root"
    # Bytecode is portable, and compiling it under emulation would take most of each start.
    "$1/bin/python" -m compileall -qq -j0 "$root"/usr/lib/python3.* "$1"/lib/python3* || true

    mkdir -p "$x86/bin"
    ln -sfn ../lib "$x86/lib"
    printf 'home = %s\ninclude-system-site-packages = false\n' "$root/usr/bin" >"$x86/pyvenv.cfg"
    libraries="$1/lib:$root/lib/x86_64-linux-gnu:$root/usr/lib/x86_64-linux-gnu"
    # The kernel cannot start an x86-64 program, so --argv0 makes sys.executable this script.
    # OpenCV's AVX2 code crashes under qemu 7.2, MuJoCo needs AVX, and numba would use AVX2 anyway.
    cat >"$x86/bin/python" <<SCRIPT
#!/usr/bin/env bash
export _ROS_WHEELS_BOOTSTRAP_COMPLETE=1 NUMBA_CPU_NAME=generic NUMBA_CACHE_DIR=${x86@Q}/numba
exec qemu-x86_64-static -cpu max,-avx2 $(printf %q "$(find "$root" -type f -name ld-linux-x86-64.so.2)") \\
    --library-path ${libraries@Q} --argv0 ${x86@Q}/bin/python ${root@Q}/usr/bin/python3 "\$@"
SCRIPT
    chmod +x "$x86/bin/python"
    ln -sf python "$x86/bin/python3"
}

# Unpacks the distribution's amd64 Python into $1. A private apt state leaves the system's alone.
unpack_x86_python() {
    local state="$1.apt" package packages=(python3 libpython3-dev libstdc++6)
    local apt=(apt-get -qq -o APT::Architecture=amd64 -o APT::Architectures=amd64
        -o "Dir::State=$state" -o "Dir::State::status=$state/status" -o "Dir::Cache=$state"
        -o "APT::Sandbox::User=$(id -un)" -o Debug::NoLocking=true)
    rm -rf "$1"
    mkdir -p "$state"/{lists,archives}/partial
    touch "$state/status"
    { "${apt[@]}" update && "${apt[@]}" install -d --no-install-recommends "${packages[@]}"; } ||
        die "emulation needs apt sources that carry amd64 packages, as Debian's do"
    for package in "$state"/archives/*.deb; do dpkg-deb --extract "$package" "$state/root"; done
    mv "$state/root" "$1"
    rm -r "$state"
}
