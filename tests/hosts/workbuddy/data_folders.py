"""A small WorkBuddy data folder, with one of everything."""

import json

BUILT_IN = "plugins/cache/workbuddy-builtin/"
SOURCE = "plugins/marketplaces/workbuddy-builtin/"
PAINTER = "plugins/marketplaces/experts/plugins/painter/"
EXPERT = PAINTER + "agents/painter.md"
OFFICE = "plugins/cache/official/office/"
CATALOGUE = "plugins/marketplaces/official/plugins/"
OWN_LIST = "plugins/marketplaces/my-experts/.codebuddy-plugin/marketplace.json"
INSTALLED = "plugins/installed_plugins.json"
MANIFEST = ".codebuddy-plugin/plugin.json"
BROKEN_AGENT = "---\nname: a\ndescription: Use when: always\n---\nHelp."


def rule(text, more=""):
    return f"---\nalwaysApply: true\n{more}---\n{text}"


def installed(*keys):
    places = {
        key: "C:\\Users\\lin\\.workbuddy\\plugins\\cache\\{1}\\{0}\\1.0.0".format(*key.split("@")) for key in keys
    }
    return json.dumps({"version": 2, "plugins": {key: [{"installPath": place}] for key, place in places.items()}})


DATA_FOLDER = {
    "SOUL.md": "Be calm.",
    "settings.json": '{"enabledPlugins": {"office@official": true, "mail@official": false}}',
    INSTALLED: installed("welcomemode-work@workbuddy-builtin", "office@official", "mail@official"),
    BUILT_IN
    + "welcomemode-work/1.0.0/prompt.tpl": '{% if workMode == "expert" %}{# {{ PluginAgentPrompt }} #}{% endif %}Work.',
    BUILT_IN + "welcomemode-work/2.0.0/prompt.tpl": "Downloaded, and not yet installed.",
    BUILT_IN + "interactionmode-ask/1.0.0/" + MANIFEST: '{"name": "interactionmode-ask"}',
    BUILT_IN + "interactionmode-expert/1.0.0/" + MANIFEST: '{"name": "interactionmode-expert"}',
    SOURCE + "welcomemode/work/prompt.tpl": "The source.",
    "plugins/marketplaces/experts/.codebuddy-plugin/marketplace.json": (
        '{"plugins": [{"name": "painter", "source": "./plugins/painter"}]}'
    ),
    PAINTER + MANIFEST: json.dumps(
        {
            "name": "painter",
            "expertType": "team",
            "agentName": "painter",
            "displayName": {"en": "Iris", "zh": "绘灵"},
            "profession": {"en": "Illustrator", "zh": "插画师"},
            "members": [{"id": "inker", "name": {"en": "Ink", "zh": "小墨"}}],
        },
        ensure_ascii=False,
    ),
    EXPERT: "---\nname: painter\n---\n# 角色\n\n- 画画\n- 上色\n\n## 细节\n\n留白。\n\n# 语气\n\n温和。\n",
    PAINTER + "agents/inker.md": "Ink the lines.",
    PAINTER + "rules/palette.md": rule("Use three colours."),
    "plugins/marketplaces/experts/plugins/gone/" + MANIFEST: '{"expertType": "agent", "agentName": "gone"}',
    "plugins/marketplaces/experts/plugins/gone/agents/gone.md": "Not in the list.",
    OFFICE + "1.0.0/" + MANIFEST: '{"name": "office", "agentName": "clerk"}',
    OFFICE + "1.0.0/agents/clerk.md": "File papers.",
    OFFICE + "1.0.0/rules/memo.md": rule("Sign memos."),
    OFFICE + "1.0.0/rules/off.md": rule("Stamp memos.", "enabled: false\n"),
    OFFICE + "0.9.0/.orphaned_at": "1",
    OFFICE + "0.9.0/rules/memo.md": rule("Old memos."),
    "plugins/cache/official/mail/1.0.0/rules/mail.md": rule("Send mail."),
    "plugins/cache/official/left/1.0.0/rules/left.md": rule("Left behind."),
    CATALOGUE + "office/" + MANIFEST: '{"name": "office"}',
    CATALOGUE + "office/rules/memo.md": rule("Catalogue memos."),
    CATALOGUE + "tax/" + MANIFEST: '{"name": "tax", "expertType": "agent", "agentName": "a", "displayName": "税务"}',
    CATALOGUE + "tax/agents/a.md": BROKEN_AGENT,
    CATALOGUE + "torn/" + MANIFEST: "{",
}
