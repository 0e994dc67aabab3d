"""Every job that a worker runs.

Only the worker imports a job's module, which spares its parent the start-up time of Jinja, pydantic and the
providers' clients. mypy sees the real functions, so it checks each name here, and the arguments at each call.
"""

from typing import TYPE_CHECKING

from workbench.deferred import Deferred

if TYPE_CHECKING:
    import workbench.analysis.checks.run
    import workbench.analysis.coverage
    import workbench.analysis.diff.review
    import workbench.analysis.diff.trees
    import workbench.analysis.editing.extracting
    import workbench.analysis.editing.folders
    import workbench.analysis.editing.renaming
    import workbench.analysis.editing.searching
    import workbench.analysis.freezing
    import workbench.analysis.injection.preview
    import workbench.analysis.layer_edits
    import workbench.analysis.matrix.sweep
    import workbench.analysis.persona_review
    import workbench.analysis.prefix
    import workbench.analysis.reasons.explain
    import workbench.personas.gallery
    import workbench.providers.parts
    import workbench.providers.sending
    import workbench.providers.trials.editing
    import workbench.providers.trials.judging
    import workbench.providers.trials.planning
    import workbench.stack.assemble
    import workbench.stack.discovery
    import workbench.stack.live
    import workbench.stack.manifest.model
    import workbench.tokens
else:
    workbench = Deferred("workbench")

# The preview
render_frame = workbench.stack.live.render_frame
discover = workbench.stack.discovery.discover
manifest_model = workbench.stack.manifest.model.Manifest  # never run: it is named to preload pydantic
count_frame = workbench.stack.live.count_frame
count_each = workbench.tokens.count_each
count_encoded = workbench.tokens.count_encoded

# One prompt
assemble = workbench.stack.assemble.assemble
freeze = workbench.stack.assemble.freeze
read_snapshot = workbench.analysis.freezing.read_snapshot
drift_sections = workbench.analysis.freezing.drift_sections
explain = workbench.analysis.reasons.explain.explain
names_to_ask = workbench.analysis.reasons.explain.names_to_ask
shared_prefix = workbench.analysis.prefix.shared_prefix
measure_request = workbench.providers.parts.measure_request

# Every combination
render_cells = workbench.analysis.matrix.sweep.render_cells
next_batch = workbench.analysis.matrix.sweep.next_batch
export_matrix = workbench.analysis.matrix.sweep.export_matrix
measure_coverage = workbench.analysis.coverage.measure_coverage
coverage_of = workbench.analysis.coverage.coverage_of
checking = workbench.analysis.checks.run.checking
check_live = workbench.analysis.checks.run.check_live
update_golden_files = workbench.analysis.checks.run.update_golden_files

# Two trees
prompt_files = workbench.stack.discovery.prompt_files
compare_sides = workbench.analysis.diff.trees.compare_sides
compare_sources = workbench.analysis.diff.trees.compare_sources
compare_combinations = workbench.analysis.diff.trees.compare_combinations
list_changes = workbench.analysis.diff.trees.list_changes
review_trees = workbench.analysis.diff.review.review_trees
write_review = workbench.analysis.diff.review.write_review

# Editing
list_folder = workbench.analysis.editing.folders.list_folder
find_matches = workbench.analysis.editing.searching.find_matches
search_tree = workbench.analysis.editing.searching.search_tree
plan_rename = workbench.analysis.editing.renaming.plan_rename
plan_extraction = workbench.analysis.editing.extracting.plan_extraction
implied_stack = workbench.analysis.layer_edits.implied_stack
summarize_personas = workbench.personas.gallery.summarize_personas
review_persona = workbench.analysis.persona_review.review_persona
examine_package = workbench.analysis.injection.preview.examine_package
preview_package = workbench.analysis.injection.preview.preview_package

# Trials
read_trials = workbench.providers.trials.planning.read_trials
plan_trials = workbench.providers.trials.planning.plan_trials
plan_workspace = workbench.providers.trials.planning.plan_workspace
prepare_request = workbench.providers.trials.planning.prepare_request
with_expectations = workbench.providers.trials.editing.with_expectations
judge = workbench.providers.trials.judging.judge
send_all = workbench.providers.sending.send_all
list_models = workbench.providers.sending.list_models
