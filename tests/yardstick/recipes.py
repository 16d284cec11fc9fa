"""How each project is configured, built and tested, and where its configure step leaves its findings."""

from dataclasses import dataclass, field, replace
from pathlib import Path

HERE = Path(__file__).resolve().parent
MAKE = "make -j$JOBS"
CHECK = {"check": f"{MAKE} check"}
# The number of jobs for tests that mostly sleep.
SLEEPERS = "$((3 * JOBS))"


@dataclass(frozen=True)
class Project:
    name: str
    # A Debian source package, or a folder of ours.
    source: str | Path
    # Shell scripts, run at the top of a copy of the source.
    configure: str
    build: str
    tests: dict[str, str]
    # Patterns for the files that record what was found and which flags were chosen.
    findings: tuple[str, ...]
    # Patterns for the libraries and programs whose symbols others may use.
    products: tuple[str, ...] = ()
    # Regular expressions for the text that may differ from gcc's. The manual lists each.
    differences: tuple[str, ...] = ()
    # A script that must print the same in gcc's build as in ours.
    probe: str | None = None
    # More sources for the tests and the probe, which find them at ../NAME.
    beside: dict[str, str | Path] = field(default_factory=dict)


def small(level: str) -> list[Project]:
    """The projects that are built at a level of our choice."""
    flags = f"export CFLAGS=-O{level}"

    def autotools(package: str, options: str, header: str, library: str) -> Project:
        configure = f"{flags}; ./configure --disable-static {options}"
        return Project(package, package, configure, MAKE, CHECK, (header,), (library,))

    def cmake(name: str, source: str | Path, options: str, header: str) -> Project:
        configure = f"{flags}; cmake -B build {options}"
        tests = {"ctest": "ctest --test-dir build --output-on-failure --no-tests=error"}
        return Project(name, source, configure, f"{MAKE} -C build", tests, (f"build/{header}",))

    xz = autotools("xz-utils", "", "config.h", "src/liblzma/.libs/*.so")
    expat = "-DCMAKE_BUILD_TYPE=RelWithDebInfo -DEXPAT_BUILD_DOCS=OFF expat"
    return [
        autotools("pcre2", "--enable-jit", "src/config.h", ".libs/*.so"),
        replace(xz, differences=(".*HAVE__MM_MOVEMASK_EPI8.*",)),
        autotools("libpng1.6", "", "config.h", ".libs/*.so"),
        cmake("expat", "expat", expat, "expat_config.h"),
        cmake("cmake-sample", HERE / "samples", ".", "config.h"),
        Project(
            name="meson-sample",
            source=HERE / "samples",
            configure=f"{flags}; meson setup build",
            build="meson compile -C build",
            tests={"test": "meson test -C build"},
            findings=("build/config.h",),
        ),
    ]


LIBSODIUM = Project(
    name="libsodium",
    source="libsodium",
    configure="autoreconf -fi && ./configure",
    build=MAKE,
    tests=CHECK,
    findings=("src/libsodium/Makefile",),
    products=("src/libsodium/.libs/libsodium.so",),
    differences=("-mavx512f", "-DHAVE_AVX512FINTRIN_H=1"),
)

# These need headers that musl lacks or has in an older form, errno from libm, or glibc's unwinder.
NEED_GLIBC = "c23|decimal|exceptions|frames|function-attributes|segments|square-root|unwinding"
# musl has no tests. So our own programs run on it, and it must answer as gcc's build of it does.
MUSL = Project(
    name="musl",
    source="musl",
    configure="./configure --prefix=/srv/musl --syslibdir=/srv/musl/lib",
    build=MAKE,
    tests={
        "programs": f"""
            for program in $(ls /srv/programs/*/*.c | grep -Ev '/({NEED_GLIBC})'); do
                for linking in -static -pie; do
                    echo $program $linking
                    flags=$(sed -n '1s,^// flags:,,p' $program)
                    ../musl/bin/musl-gcc -w -O2 $flags $linking $program -o program
                    timeout 60 ./program
                done
            done
        """
    },
    findings=("config.mak",),
    products=("lib/libc.so", "lib/libc.a"),
    probe="""
        make install >/dev/null
        for linking in -static -pie; do
            ../musl/bin/musl-gcc -w -fno-builtin $linking ../workloads/libc-digests.c -o digests
            ./digests
        done
        ../musl/bin/musl-gcc -w -O2 -DLUA_USE_POSIX $(ls ../lua/src/*.c | grep -v luac.c) -o lua
        ./lua ../workloads/mixed.lua
    """,
    beside={"programs": HERE.parent / "programs", "workloads": HERE / "workloads", "lua": "lua5.4"},
)

FFMPEG = Project(
    name="ffmpeg",
    source="ffmpeg",
    configure="./configure",
    build=MAKE,
    # Without SAMPLES, FATE runs what needs no files. CPUFLAGS=0 makes it run the C and not the
    # assembly, which its checkasm tests compare with the C.
    tests={"fate": f"{MAKE} -k fate CPUFLAGS=0"},
    findings=("config.h", "config_components.h", "ffbuild/config.mak"),
    products=("lib*/lib*.a",),
    differences=(".*CC_IDENT.*", ".*HAVE_SYMVER_ASM_LABEL.*"),
)

PERL = Project(
    name="perl",
    source="perl",
    configure="./Configure -des",
    build=MAKE,
    tests={"harness": f"TEST_JOBS={SLEEPERS} make test_harness_notty"},
    findings=("config.sh", "config.h", "cflags"),
    products=("perl", "lib/auto/**/*.so"),
    differences=(
        r"(Configuration time:|^cf_time=).*",
        r"\\? \(Gimlet\\? [\d.]+\)",
        r"/usr/lib/gcc/x86_64-linux-gnu/12/include ",
        r"(__ATOMIC_HLE_\w+|__BITINT_MAXWIDTH__|__STDC_EMBED_\w+|__gimlet__)=\d+",
    ),
)

POSTGRESQL = Project(
    name="postgresql",
    source="postgresql-15",
    configure="./configure",
    build=f"{MAKE} world-bin",
    tests={"world": f"{MAKE} -k check-world"},
    findings=("src/Makefile.global", "src/include/pg_config.h"),
    products=("src/backend/postgres", "src/[bip]*/**/*.so", "contrib/**/*.so"),
    differences=("compiled by .*,",),
)

# Not every kernel has UDP-Lite.
REGRTEST = f"./python -m test -j{SLEEPERS} --timeout 1800 -W --ignore '*UDPLITE*'"
SLOW_IN_PYTHON = """ \
    test_compileall test_concurrent_futures test_lib2to3 test_multiprocessing_forkserver \
    test_multiprocessing_spawn test_regrtest test_tools test_venv"""
CPYTHON = Project(
    name="cpython",
    source="python3.11",
    configure="./configure",
    build=MAKE,
    tests={
        # test_cppext has the C compiler compile C++, which gcc can do and Gimlet cannot.
        "most": f"{REGRTEST} -x test_cppext {SLOW_IN_PYTHON}",
        "slow": f"{REGRTEST} {SLOW_IN_PYTHON}",
    },
    findings=("Makefile", "pyconfig.h"),
    products=("python", "build/lib.*/*.so"),
)

GIT = Project(
    name="git",
    source="git",
    configure="make configure && ./configure",
    build=MAKE,
    tests={"t": 'make -C t prove GIT_PROVE_OPTS="--timer -j$JOBS" GIT_TEST_OPTS=--root=/tmp'},
    findings=("config.mak.autogen", "GIT-CFLAGS", "GIT-LDFLAGS"),
    products=("libgit.a",),
)

REDIS = Project(
    name="redis",
    source="redis",
    # It probes the compiler as it builds.
    configure="true",
    build=MAKE,
    tests={"runtest": f"./runtest --clients {SLEEPERS} --durable --no-latency"},
    findings=("src/.make-settings", "deps/jemalloc/Makefile", "deps/jemalloc/include/**/*_defs.h"),
    products=("src/redis-server",),
    # No true difference: only at -O0 does gcc keep the dead calls that bring these in.
    differences=("^je_safety_check_.*",),
)

OPENSSL = Project(
    name="openssl",
    source="openssl",
    configure="./Configure",
    build=f"{MAKE} build_sw",
    tests={"recipes": "make test HARNESS_JOBS=$JOBS"},
    findings=("configdata.pm", "include/openssl/configuration.h"),
    products=("*.so", "engines/*.so", "providers/*.so"),
)

CURL = Project(
    name="curl",
    source="curl",
    configure="./configure --with-openssl",
    build=MAKE,
    tests={
        "runtests": f"""
            {MAKE} -C tests && cd tests
            localedef -i en_US -f UTF-8 ~/en_US.UTF-8
            LOCPATH=~ ./runtests.pl -a -n -p
        """
    },
    findings=("lib/curl_config.h", "lib/Makefile"),
    products=("lib/.libs/libcurl.so",),
)

LARGE = [LIBSODIUM, MUSL, POSTGRESQL, REDIS, CURL, OPENSSL, FFMPEG, PERL, GIT, CPYTHON]
