"""Real tools, run plainly in one folder and under bxm-memo in a twin, through a series of edits.

Those from npm are looked for in $MEMO_NODE_MODULES, which scripts/memo-tools sets.
"""

import json
import os
import shlex
import shutil
import sys

import pytest

PYTHON = sys.executable
C_FILES = {
    "inc/n.h": "#define N 1\n",
    "f.c": '#include "n.h"\nint f(void) { return N + M; }\n',
    "m.c": "int f(void);\nint main(void) { return f(); }\n",
}


def put(work, files):
    for name, text in files.items():
        work.write(name, text if isinstance(text, str) else json.dumps(text))


def need(*programs):
    for program in programs:
        if not shutil.which(program):
            pytest.skip(f"{program} is not installed")


@pytest.fixture
def npm_tools(work):
    folder = os.environ.get("MEMO_NODE_MODULES") or pytest.skip("run scripts/memo-tools")
    work.env |= {"PATH": f"{folder}/.bin:{os.environ['PATH']}", "npm_config_update_notifier": "0"}


def hits_elsewhere(job, clean):
    """Whether a clean build hits in a second checkout. Either way it must give the same files."""
    job.work.shell(clean)
    other = job.work.sibling("second")
    other.env = job.work.env
    words = ["run", *shlex.split(job.flags), "--", *shlex.split(job.command)]
    job.work.memo(*words)
    done = other.memo(*words)
    assert job.files(other) == job.files(job.work)
    return done.err.startswith("bxm-memo: hit ")


@pytest.mark.parametrize("flags", ["-o f.o", ""])
def test_gcc(work, twins, flags):
    put(work, C_FILES | {"flags": "-DM=1", "first/other.h": ""})
    job = twins("gcc -Ifirst -Iinc @flags -c f.c", flags)
    job.settle()
    job.step("echo '#define N 2' > inc/n.h")
    job.step("echo -DM=5 > flags")
    job.step("echo '#define N 3' > first/n.h")
    job.edit("rm first/n.h")
    assert job.run()
    assert hits_elsewhere(job, "rm f.o")


def test_make_in_a_clean_tree_and_across_branches(work, twins):
    put(work, C_FILES | {"Makefile": "app: obj/m.o obj/f.o\n\tgcc -o $@ $^\n"
                         "obj/%.o: %.c inc/n.h | obj\n\tgcc -Iinc -DM=0 -c $< -o $@\n"
                         "obj:\n\tmkdir obj\n"})
    job = twins("make -s -j2")
    job.settle()
    job.step("echo '#define N 2' > inc/n.h")
    for edit in "echo '#define N 1' > inc/n.h", "rm -r obj app", "rm obj/f.o", "touch f.c":
        job.edit(edit)
        assert job.run()
        work.shell("make -q")
    assert hits_elsewhere(job, "rm -r obj app")


def test_ninja_with_two_jobs(work, twins):
    put(work, C_FILES | {"build.ninja": (
        "rule cc\n  command = gcc -Iinc -DM=0 -MD -MF $out.d -c $in -o $out\n"
        "  depfile = $out.d\n  deps = gcc\nrule ld\n  command = gcc $in -o $out\n"
        "build o/f.o: cc f.c\nbuild o/m.o: cc m.c\nbuild app: ld o/f.o o/m.o\n")})
    job = twins("ninja -j2", volatile=[".ninja_*"], same_log=False)
    job.settle(3)
    job.step("echo '#define N 2' > inc/n.h", 3)
    job.edit("echo '#define N 1' > inc/n.h")
    job.run()
    assert hits_elsewhere(job, "rm -r o app .ninja_*")


def test_ar(work, twins):
    put(work, {"a.o": "a", "b.o": "b"})
    job = twins("ar rc lib.a a.o b.o", "-i . -o lib.a")
    job.settle(3)
    job.step("echo more >> a.o", 3)
    job.step("echo c > c.o; ar r lib.a c.o", 3)
    assert hits_elsewhere(job, "rm lib.a")


def test_tar(work, twins):
    put(work, {"src/a": "a"})
    job = twins("tar czf a.tgz --mtime=@0 --sort=name src", "-o a.tgz")
    job.settle()
    for edit in "echo b > src/b", "chmod 600 src/b", "mkdir src/c", "chmod 700 src/c", "rm src/a":
        job.step(edit)
    assert hits_elsewhere(job, "rm a.tgz")


def test_gzip_in_a_loop_that_reads_standard_input(work):
    put(work, {f"{name}.txt": name for name in "abc"})
    loop = ('ls *.txt | while read f; do "$MEMO" run -o $f.gz -- gzip -k $f; done\n'
            "zcat *.gz; rm *.gz")
    work.env["MEMO"], work.program = str(work.program), "sh"
    for word in "miss", "hit":
        done = work.memo("-c", loop)
        assert (done.out, done.err.count(f"bxm-memo: {word} ")) == ("abc", 3)


@pytest.mark.parametrize("flags", ["-o r.xml", ""])
def test_pytest(work, twins, flags):
    put(work, {"tests/test_a.py": "def test_a():\n    pass\n", "pytest.ini": "[pytest]\n"})
    work.env["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    job = twins(f"{PYTHON} -m pytest --junitxml=r.xml tests", flags, ["r.xml", "*.pyc"], False)
    job.settle(3)
    assert "1 passed" in job.last.out
    job.edit("echo 'def test_b(): assert 0' > tests/test_b.py")
    assert not job.run() and "1 failed" in job.last.out and 'failures="1"' in work.read("r.xml")


def test_a_python_script_that_writes_its_bytecode(work, twins):
    put(work, {"lib.py": "N = 1\n", "gen.py": "import lib\nopen('out', 'w').write(str(lib.N))\n"})
    job = twins(f"{PYTHON} gen.py", "-i . -o out", ["*.pyc"])
    job.settle(3)
    job.step("echo 'N = 22' > lib.py", 3)


def test_a_version_manager_s_shim(work, twins):
    work.write("../shims/tool", '#!/bin/sh\nexec "${0%/*}/../v$(cat .version)/tool"\n', 0o755)
    for number in 1, 2:
        work.write(f"../v{number}/tool", f"#!/bin/sh\necho {number} > out\n", 0o755)
    work.write(".version", "1")
    work.env["PATH"] = f"{work.root}/early:{work.root}/shims:{os.environ['PATH']}"
    job = twins("tool", "-o out")
    job.settle()
    job.step("echo 2 > .version")
    job.step("mkdir -p ../early; cp ../v1/tool ../early")


def test_cmake_in_a_second_checkout(work, twins):
    put(work, {"CMakeLists.txt": "cmake_minimum_required(VERSION 3.20)\nproject(m NONE)\n"
               "add_custom_target(show ALL cat ${CMAKE_SOURCE_DIR}/m.c)\n", "m.c": "first"})
    job = twins("cmake -B b", "-i CMakeLists.txt -i m.c -o b", ["b/*"], False)
    job.settle(3)
    job.step("echo 'configure_file(m.c ../copy.c)' >> CMakeLists.txt", 3)
    assert not hits_elsewhere(job, "rm -r b copy.c")
    assert f"{work.path}\n" not in work.read("../second/b/CMakeCache.txt")


def test_venv_in_a_second_checkout(work, twins):
    job = twins(f"{PYTHON} -m venv --without-pip v", "-i in -o v", ["v/bin/*", "v/*.cfg"])
    job.settle(3)
    assert not hits_elsewhere(job, "rm -r v")
    assert f"{work.root}/second/v" in work.read("../second/v/bin/activate")


def test_an_input_that_is_moved_into_the_output_stays(work, twins):
    put(work, {"pages/a.md": "a", "pages/b.md": "b"})
    job = twins("cp -r pages/. site", "-o site")
    job.settle()
    job.step("mv pages/b.md site/final.md")
    job.step("cp site/b.md pages; echo only > site/final.md")
    work.memo("clear")
    assert work.read("site/final.md") == "only\n"


@pytest.mark.parametrize("target", ["real", "$PWD.elsewhere"])
def test_an_output_that_is_a_link_to_a_folder(work, twins, target):
    job = twins("sh -c 'cp in dist/a; cat dist/a'", "-o dist", ["dist"])
    job.edit(f"mkdir {target}; ln -s {target} dist")
    job.settle()
    job.edit("rm dist/a")
    assert job.run() and work.read("dist/a") == "one\n" and (work / "dist").is_symlink()
    job.step("echo two > in")


def test_protoc(work, twins):
    need("protoc")
    put(work, {"p/a.proto": 'syntax = "proto3"; import "b.proto"; message A { B b = 1; }',
               "p/b.proto": 'syntax = "proto3"; message B {}'})
    job = twins("sh -c 'mkdir -p gen; protoc -Ip --python_out=gen p/*.proto'")
    job.settle()
    job.step("echo 'message C {}' >> p/b.proto")
    job.step("echo 'syntax = \"proto3\";' > p/c.proto")
    assert hits_elsewhere(job, "rm -r gen")


def test_cargo(work, twins):
    need("cargo")
    put(work, {"Cargo.toml": '[package]\nname = "m"\nedition = "2021"\n',
               "src/main.rs": 'fn main() { print!("{}", include_str!("../in")); }\n'})
    job = twins("cargo run -q --offline", volatile=["target/*"])
    job.settle(3)
    job.step("echo two > in", 3)
    job.edit("echo one > in")
    job.run()
    assert job.last.out == "one\n"


TYPESCRIPT = {
    "src/a.ts": "export const a = 1;\n",
    "src/b.ts": "export const b = 2;\n",
    "tsconfig.json": {"include": ["src"], "compilerOptions": {
        "incremental": True, "outDir": "dist", "rootDir": "src", "declaration": True,
        "tsBuildInfoFile": "dist/info", "lib": ["es5"]}},
}


@pytest.mark.parametrize("flags", ["-i src -i tsconfig.json -o dist", ""])
def test_incremental_tsc(work, twins, npm_tools, flags):
    put(work, TYPESCRIPT)
    job = twins("tsc", flags)
    job.settle(3)
    job.step("echo 'export const a = 3;' > src/a.ts", 3)
    job.step("echo 'export const c = 4;' > src/c.ts", 3)
    assert hits_elsewhere(job, "rm -r dist")


def test_prettier(work, twins, npm_tools):
    put(work, {"src/a.js": "let   a=1", "src/b.js": "let b = 2;\n"})
    job = twins("prettier --log-level warn --write .", "-i . -o src")
    job.settle(3)
    job.edit("printf 'let   a=1' > src/a.js")
    assert job.run()
    job.step("echo '{\"semi\": false}' > .prettierrc", 3)


@pytest.mark.parametrize("flags", ["-i src -o dist", "-i src -o dist -e 'VITE_*'", ""])
def test_npm_run_build_with_vite(work, twins, npm_tools, flags):
    put(work, {"package.json": {"name": "m", "scripts": {"build": "vite build -l warn"}},
               "index.html": '<script type="module" src="/src/a.js"></script>',
               "src/a.js": "console.log(import.meta.env.VITE_API);\n"})
    job = twins("npm run build", flags)  # vite reads the lock folder that it made
    job.settle(3)
    job.step("sed -i 's/-l warn/& --minify false/' package.json", 3)
    work.env["VITE_API"] = "there"
    job.settle(3)
    assert hits_elsewhere(job, "rm -r dist")


def test_esbuild_and_tsc_into_one_folder(work, twins, npm_tools):
    put(work, TYPESCRIPT)
    job = twins("", "-o dist")
    hits = []
    for edit in ":", ":", ":", "echo 'export const a = 3;' > src/a.ts", "rm -r dist":
        job.edit(edit)
        for job.command in ("esbuild src/a.ts --outdir=dist --log-level=error",
                            "tsc --emitDeclarationOnly"):
            hits.append(job.run())
        assert (work / "dist/a.js").exists() and (work / "dist/a.d.ts").exists()
    assert hits[4:8] == [True, True, False, False]
