# shellcheck shell=sh
# Sourced by the scripts beside it. `prepare EXTRAS` brings the checkout's .venv up to date.

root=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd -P)
venv=$root/.venv
# Empty during an install. After it: where the checkout was, what it asked for, and the extras.
stamp=$venv/cutcard-installed

# Git Bash runs Windows's Python, whose environments are laid out differently.
hand_over_on_windows() {
    case $(uname) in
        MINGW* | MSYS*) exec "$@" ;;
    esac
}

fail() {
    echo "cutcard: $*" >&2
    exit 1
}

is_recent() {
    "$1" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null
}

find_python() {
    problem="Python 3.11 or newer is needed, and none was found. Install it, then try again."
    for python in python3 python3.13 python3.12 python3.11 python3.14 python3.15 python; do
        is_recent "$python" || continue
        "$python" -c 'import ensurepip, venv' 2>/dev/null && return
        problem="This Python lacks its venv module. On Debian or Ubuntu: apt install python3-venv"
    done
    fail "$problem"
}

# An interrupted install can leave half a package, and a moved checkout leaves dead paths.
is_sound() {
    is_recent "$venv/bin/python" && "$venv/bin/python" -m pip --version >/dev/null 2>&1 &&
        { [ ! -e "$stamp" ] || [ "$(head -n 1 "$stamp")" = "$root" ]; }
}

install_extras() {
    wanted=$(echo "$root" && cat pyproject.toml requirements.lock | cksum && echo "$1")
    # More extras than were asked for will do, so that running and testing share one install.
    case $(cat "$stamp" 2>/dev/null) in
        "$wanted" | "$wanted",*) [ -x "$venv/bin/python" ] && return ;;
    esac
    if ! is_sound; then
        find_python
        "$python" -m venv --clear "$venv" || fail "Could not create $venv."
    fi
    : >"$stamp"
    echo "Installing Cutcard into $venv. This takes a minute or two, once."
    "$venv/bin/python" -m pip install --quiet --disable-pip-version-check \
        -c requirements.lock -e ".[$1]" || fail "The install failed: see above, then try again."
    echo "$wanted" >"$stamp"
}

# Standard input and output belong to the command that follows.
prepare() (
    cd "$root" || exit
    exec </dev/null >&2 9<"$root/scripts/_environment.sh"
    # Two first runs at once take turns, where the system can arrange it.
    flock 9 2>/dev/null || true
    install_extras "$1"
)
