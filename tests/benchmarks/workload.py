"""The benchmarks' folder: a 32 KB main template and 36 fragments of mixed Chinese and English, rendering 45 KB."""

import random

MODES = ("ask", "plan", "craft", "expert")
MAIN = "system_prompt.j2"
FRAGMENT = "ask/part-0.md"

_WORDS = "read the whole table before you answer and name each file that you change or leave alone".split()  # noqa: SIM905
_PHRASES = ("先读完整张表格", "再给出结论", "不确定时直接说明", "保留原有格式", "列出改动的文件")


def prose(rng, size):
    lines, used = [], 0
    while used < size:
        chinese = rng.random() < 0.4
        line = "，".join(rng.choices(_PHRASES, k=4)) + "。" if chinese else " ".join(rng.choices(_WORDS, k=16)) + "."
        lines.append(f"- {line}\n")
        used += len(lines[-1].encode())
    return "".join(lines)


def make_workload(folder, scale=1, parts=9):
    """Write the folder, with every file `scale` times the usual size and four fragments a part. Returns its values."""
    rng = random.Random(1)
    files, main = {}, []
    for part in range(parts):
        for _ in range(8 * scale):
            main.append(prose(rng, 290))
            main.append(f"{{% if switch_{part} %}}Answer as {{{{ name }}}}.{{% else %}}Be brief.{{% endif %}}\n")
        for index, mode in enumerate(MODES):
            files[f"{mode}/part-{part}.md"] = prose(rng, 2100 * scale)
            main.append(
                f'{{% {"elif" if index else "if"} mode == "{mode}" %}}{{% include "{mode}/part-{part}.md" %}}\n'
            )
        main.append("{% endif %}\n")
    files[MAIN] = "".join(main)
    files["workbench.yaml"] = f"format: 1\nmodes:\n  mode: [{', '.join(MODES)}]\nslots:\n  name: {{default: Tern}}\n"
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(text.encode())
    return {"mode": MODES[0], "name": "Tern"}
