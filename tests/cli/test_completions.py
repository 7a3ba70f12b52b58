"""The completion scripts, each tried in its own shell."""

import shlex
import subprocess

import pytest

BASH = r"""
source ./script
read -ra COMP_WORDS <<< "$1"
[[ $1 == *' ' ]] && COMP_WORDS+=('')
COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
$(complete -p bxm-canon | grep -oP '(?<=-F )\S+')
printf '%s\n' "${COMPREPLY[@]}"
"""

# Zsh completes only in its line editor, so a second shell is typed into, and saves its line.
ZSH = r"""
zmodload zsh/zpty
zpty inner zsh -fi
zpty -w inner 'fpath=($PWD ${(M)fpath:#*/Completion(|/Base)})'
zpty -w inner 'autoload compinit _files; compinit -uD'
zpty -w inner 'finish() { zle expand-or-complete; print -r -- $BUFFER > matches; exit }'
zpty -w inner 'zle -N finish; bindkey "^I" finish; print READY$((1 + 1))'
zpty -r inner shown '*READY2*'
zpty -wn inner "$1"$'\t'
zpty -r inner > /dev/null
print -r -- ${${=$(<matches)}[-1]%=}
"""


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
@pytest.mark.parametrize("line, word", [
    ("bxm-canon enc", "encode"),
    ("bxm-canon fmt --pre", "--pretty"),
    ("bxm-canon hash --witho", "--without"),
    ("bxm-canon help uni", "uniq"),
    ("bxm-canon completions f", "fish"),
])
def test_completions(canon, tmp_path, shell, line, word):
    for name in ("script", "_bxm-canon"):
        (tmp_path / name).write_bytes(canon("completions", shell).stdout)
    command = {
        "bash": ["bash", "-c", BASH, "bash", line],
        "zsh": ["zsh", "-fc", ZSH, "zsh", line],
        "fish": ["fish", "--no-config", "-c", f"source script; complete -C {shlex.quote(line)}"],
    }[shell]
    (tmp_path / "bxm-canon").touch(0o755)  # fish completes only what it could run
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120,
                          env={"HOME": tmp_path, "PATH": f"{tmp_path}:/usr/bin:/bin"})
    assert done.stderr == ""
    assert [row.split("\t")[0] for row in done.stdout.splitlines()] == [word]
