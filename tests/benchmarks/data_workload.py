"""A generated WorkBuddy data folder: five experts among some 700 skills and 600 agents, nearly all in catalogues."""

import json
import random

from tests.benchmarks.workload import MODES, prose

FILES = 8400
BUILT_IN = "plugins/cache/workbuddy-builtin/"
MAIN = BUILT_IN + "welcomemode-work/1.0.0/prompt.tpl"
FRAGMENT = BUILT_IN + "interactionmode-ask/1.0.0/fragments/part-0.md"
MANIFEST = ".codebuddy-plugin/plugin.json"


def _templates(rng):
    """Three main templates of 32 KB, each of which renders as much as the usual folder's."""
    plugins = {}
    for welcome in ("work", "code", "design"):
        main = []
        for part in range(9):
            for _ in range(8):
                main.append(prose(rng, 290))
                main.append(
                    f"{{% if switch_{part} %}}Answer as {{{{ productName }}}}.{{% else %}}Be brief.{{% endif %}}\n"
                )
            for index, mode in enumerate(MODES):
                main.append(f'{{% {"elif" if index else "if"} workMode == "{mode}" %}}')
                main.append(f'{{% include "interactionmode-{mode}/fragments/part-{part}.md" %}}\n')
            main.append("{% endif %}\n")
        plugins[f"welcomemode-{welcome}"] = {"prompt.tpl": "".join(main)}
    for mode in MODES:
        plugins[f"interactionmode-{mode}"] = {f"fragments/part-{n}.md": prose(rng, 2100) for n in range(9)}
    return plugins


def _plugin(rng, name):
    def described(own, size):
        return f"---\nname: {own}\ndescription: {prose(rng, 1)[2:]}---\n\n# {own}\n\n{prose(rng, size)}"

    files = {f"agents/{name}-{n}.md": described(f"{name}-{n}", 5000) for n in range(3)}
    for n in range(rng.choice((3, 4))):
        files[f"skills/task-{n}/SKILL.md"] = described(f"task-{n}", 6000)
        files.update({f"skills/task-{n}/references/page-{page}.md": prose(rng, 2000) for page in range(5)})
        files.update({f"skills/task-{n}/scripts/step_{step}.py": "print('step')\n" for step in range(3)})
    return files


def make_data_folder(folder):
    rng, files, installed = random.Random(2), {}, {}

    def add(place, name, own, **settings):
        files.update({place + path: text for path, text in own.items()})
        files[place + MANIFEST] = json.dumps({"name": name, **settings}, ensure_ascii=False)

    def install(name, market, own):
        add(f"plugins/cache/{market}/{name}/1.0.0/", name, own)
        installed[f"{name}@{market}"] = [{"installPath": f"/home/u/.workbuddy/plugins/cache/{market}/{name}/1.0.0"}]

    def list_market(market, names):
        listed = [{"name": name, "source": f"./plugins/{name}"} for name in names]
        files[f"plugins/marketplaces/{market}/.codebuddy-plugin/marketplace.json"] = json.dumps({"plugins": listed})

    for name, own in _templates(rng).items():
        install(name, "workbuddy-builtin", own)
        add(f"{BUILT_IN}{name}/0.9.0/", name, {**own, ".orphaned_at": "1"})
        add(f"plugins/marketplaces/workbuddy-builtin/{name.replace('-', '/')}/", name, own)
    experts = [f"expert-{n}" for n in range(5)]
    for name in experts:
        shown = {"expertType": "agent", "agentName": f"{name}-0", "displayName": {"en": name, "zh": f"专家{name[-1]}"}}
        add(f"plugins/marketplaces/experts/plugins/{name}/", name, _plugin(rng, name), **shown)
    list_market("experts", experts)
    offered = [f"tool-{n}" for n in range(190)]
    for number, name in enumerate(offered):
        own = {**_plugin(rng, name), "rules/always.md": f"---\nalwaysApply: {number < 2}\n---\n{prose(rng, 600)}"}
        add(f"plugins/marketplaces/official/plugins/{name}/", name, own)
        if number < 10:
            install(name, "official", own)
    list_market("official", offered)
    files["plugins/installed_plugins.json"] = json.dumps({"version": 2, "plugins": installed})
    files.update({name: prose(rng, 500) for name in ("SOUL.md", "IDENTITY.md", "USER.md")})
    files.update({f"logs/day-{n // 10}/{n}.log": "started\n" for n in range(FILES - len(files))})
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(text.encode())
    return len(files)
