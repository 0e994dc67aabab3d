"""Every job that a worker runs.

Only the worker imports a job's module, which spares its parent the start-up time of Jinja, pydantic and the
providers' clients. mypy sees the real functions, so it checks each name here, and the arguments at each call.
"""

from typing import TYPE_CHECKING

from workbench.deferred import Deferred

if TYPE_CHECKING:
    import workbench.assembly.assemble
    import workbench.assembly.freezing
    import workbench.assembly.live_preview
    import workbench.assembly.snapshots
    import workbench.assembly.validation
    import workbench.captures.matching
    import workbench.captures.reading
    import workbench.captures.scenario
    import workbench.checks.persona_hints
    import workbench.checks.run
    import workbench.diff.cache_prefix
    import workbench.diff.review_formats
    import workbench.diff.snapshot_drift
    import workbench.diff.tree_diff
    import workbench.diff.whole_diff
    import workbench.editing.entry_tokens
    import workbench.editing.extract_fragment
    import workbench.editing.prompt_outline
    import workbench.editing.rename_file
    import workbench.editing.text_search
    import workbench.editing.typed_search
    import workbench.editing.typed_sharing
    import workbench.files.empty_folders
    import workbench.matrix.cells
    import workbench.matrix.matrix_page
    import workbench.personas.gallery_groups
    import workbench.personas.summaries
    import workbench.plugins.dry_run
    import workbench.project.discovery
    import workbench.providers.request_parts
    import workbench.providers.sender
    import workbench.sweep.neighbour_frame
    import workbench.tokens
    import workbench.trials.edit_trials
    import workbench.trials.run_plan
    import workbench.trials.verdicts
    import workbench.why.branch_search
    import workbench.why.explain
else:
    workbench = Deferred("workbench")

# While a worker waits for its first job
load_engine = workbench.assembly.live_preview.load_engine
load_manifest_model = workbench.assembly.live_preview.load_manifest_model

# The preview
render_frame = workbench.assembly.live_preview.render_frame
neighbour_frame = workbench.sweep.neighbour_frame.neighbour_frame
discover = workbench.project.discovery.discover
count_frame = workbench.assembly.live_preview.count_frame
count_entries = workbench.editing.entry_tokens.count_entries
count_sections = workbench.editing.prompt_outline.count_sections
count_each = workbench.tokens.count_each
count_encoded = workbench.tokens.count_encoded

# One prompt
validate = workbench.assembly.validation.validate
assemble = workbench.assembly.assemble.assemble
freeze = workbench.assembly.freezing.freeze
read_snapshot = workbench.assembly.snapshots.read_snapshot
drift_sections = workbench.diff.snapshot_drift.drift_sections
explain = workbench.why.explain.explain
names_to_ask = workbench.why.explain.names_to_ask
shared_prefix = workbench.diff.cache_prefix.shared_prefix
measure_request = workbench.providers.request_parts.measure_request

# Every combination
render_cells = workbench.matrix.cells.render_cells
export_matrix = workbench.matrix.matrix_page.export_matrix
measure_coverage = workbench.why.branch_search.measure_coverage
coverage_of = workbench.why.branch_search.coverage_of
checking = workbench.checks.run.checking
check_live = workbench.checks.run.check_live
update_golden_files = workbench.checks.run.update_golden_files

# Two trees
prompt_files = workbench.project.discovery.prompt_files
detected_dialects = workbench.project.discovery.detected_dialects
compare_sides = workbench.diff.tree_diff.compare_sides
compare_sources = workbench.diff.tree_diff.compare_sources
compare_combinations = workbench.diff.whole_diff.compare_combinations
list_changes = workbench.diff.whole_diff.list_changes
review_trees = workbench.diff.review_formats.review_trees
write_review = workbench.diff.review_formats.write_review

# Captures
read_captures = workbench.captures.reading.read_captures
load_captures = workbench.captures.reading.load_captures
match_capture = workbench.captures.matching.match_capture
secrets_in = workbench.captures.scenario.secrets_in

# Editing
list_folder = workbench.files.empty_folders.list_folder
find_matches = workbench.editing.text_search.find_matches
search_tree = workbench.editing.text_search.search_tree
find_spelling = workbench.editing.typed_search.find_spelling
count_sharers = workbench.editing.typed_sharing.count_sharers
plan_rename = workbench.editing.rename_file.plan_rename
plan_extraction = workbench.editing.extract_fragment.plan_extraction
implied_stack = workbench.project.discovery.implied_stack
shelved_files = workbench.personas.gallery_groups.shelved_files
summarize_personas = workbench.personas.summaries.summarize_personas
review_persona = workbench.checks.persona_hints.review_persona
examine_package = workbench.plugins.dry_run.examine_package
preview_package = workbench.plugins.dry_run.preview_package

# Trials
read_trials = workbench.trials.run_plan.read_trials
plan_trials = workbench.trials.run_plan.plan_trials
plan_workspace = workbench.trials.run_plan.plan_workspace
prepare_request = workbench.trials.run_plan.prepare_request
with_expectations = workbench.trials.edit_trials.with_expectations
judge = workbench.trials.verdicts.judge
send_all = workbench.providers.sender.send_all
list_models = workbench.providers.sender.list_models
