"""The two ways in which a render stops: Nunjucks would fail too, or the preview can't tell what it would print."""

from workbench.i18n import tr
from workbench.templating.environment import ExplainedError


def fails(reason: str, remedy: str = "") -> ExplainedError:
    cause = tr("Nunjucks fails here: {reason}.", reason=reason)
    return ExplainedError(cause, remedy or tr("Correct the expression."))


def not_followed(what: str) -> ExplainedError:
    cause = tr("The preview can't give Nunjucks's text for {what}.", what=what)
    return ExplainedError(cause, tr("Write it another way."))
