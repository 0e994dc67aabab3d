"""Rendering a tree's templates, recording every source, branch and read."""

from collections.abc import Container, Iterator, Mapping
from typing import Any

from jinja2 import Template, TemplateNotFound, TemplateSyntaxError
from jinja2.runtime import Context

from workbench import limits
from workbench.errors import WorkbenchError
from workbench.files.decoding import TextFile
from workbench.files.entry_names import file_of, split_entry
from workbench.files.tree import Tree
from workbench.findings import Finding
from workbench.templating.contained.contained_source import ContainedSource, read_contained
from workbench.templating.contained.relocation import relocated
from workbench.templating.dialects import Dialect
from workbench.templating.failures import RenderError, explain, include_too_deep, refuse_to_compile
from workbench.templating.include_names import Names
from workbench.templating.internals import Root, fixed_template, load_template
from workbench.templating.placeholders import placeholder
from workbench.templating.source import Source, read_source
from workbench.templating.syntax import syntax_of
from workbench.templating.traced_text import Traced, ValueOwner, concat, parts_of
from workbench.templating.tracer import Node, Trace, Tracer, check_output


class Renderer:
    """Serves one assembly. `reads` holds every path that was read or looked for, in order."""

    def __init__(self, tree: Tree, dialect: Dialect, names: Names, inputs: Container[str], stand_ins: bool) -> None:
        self.tree, self.dialect, self.names = tree, dialect, names
        self.reads: dict[str, None] = {}
        self.passed_on: set[str] = set()  # the files that were read to be printed
        self.inspected: set[str] = set()  # those whose words something may have measured, tested or changed
        self.barred: Mapping[str, Finding] = {}
        self.assumed: frozenset[tuple[str, int]] = frozenset()
        self.sources: dict[str, Source] = {}
        self.trace = Trace(inputs)
        self.environment = syntax_of(dialect).environment()
        self.environment.load = self._load
        self.environment.sampling = self._stand_ins = stand_ins
        self._templates: dict[str, Template] = {}
        self._origins: dict[str, tuple[Node, int] | None] = {}
        self._running: list[str] = []
        self._strings: dict[str, ContainedSource] = {}

    def read(self, path: str) -> TextFile:
        self.inspected.add(path)
        return self.read_to_print(path)

    def read_to_print(self, path: str) -> TextFile:
        """For a caller that looks at the file's header, and at nothing in its prose."""
        self.reads[path] = None
        self.passed_on.add(path)
        return self.tree.read(path)

    def exists(self, path: str) -> bool:
        self.reads[path] = None
        return self.tree.exists(path)

    def render(self, path: str, values: Mapping[str, Any]) -> tuple[Traced, Node]:
        """The text and its trace. Raises `RenderError`."""
        top = Node(ValueOwner("", ""))
        chunks, size = list[str](), 0
        try:
            self.trace.origin = top, 0
            template = self._template(path)
            for chunk in template.root_render_func(template.new_context(dict(values))):
                # An empty chunk may mark a slot, but a loop that prints nothing mustn't fill the memory.
                if chunk != "" or (len(chunks) < 100_000 and parts_of(chunk)):
                    chunks.append(chunk)
                    size += len(chunk)
                    if size > limits.OUTPUT_CHARS:
                        check_output(size, path)
            text = concat(chunks)
        except Exception as error:
            failure = explain(error, path, self.tree, self.names)
            raise RenderError(self._placed(failure.finding), failure.outside) from None
        node, string = next(iter(top.children.values())), self._strings.get(path)
        return relocated(text, node, string) if string else text, node

    def _placed(self, finding: Finding) -> Finding:
        string = self._strings.get(finding.file)
        return string.placed(finding) if string else finding

    def _source(self, path: str) -> Source:
        """A container's string is rendered decoded."""
        file, key = split_entry(path)
        if not key:
            self.sources[path] = read_source(path, self.read_to_print(path), self.dialect)
            return self.sources[path]
        self.read(file)
        try:
            string = self.sources[file] = self._strings[path] = read_contained(self.tree, path, self.dialect)
        except WorkbenchError as error:
            self.reads[error.file or file] = None  # the fault may lie in a constant that it imports
            raise
        self.reads.update(dict.fromkeys(string.string.texts))
        return string.decoded

    def _load(self, name: str) -> Template:
        if not isinstance(name, str):
            raise TemplateNotFound(name)  # an Undefined raises its own error here
        for path in self.names.candidates(name):
            if self.exists(path):
                return self._template(str.__str__(path))
        if self._stand_ins and "‹" in name:
            # The name is made up, and so is the file.
            return fixed_template(placeholder(name.replace("‹", "").replace("›", "")), self.environment)
        raise TemplateNotFound(name)

    def _template(self, path: str) -> Template:
        self._origins[path] = self.trace.origin
        parent, site = self.trace.origin or (None, 0)
        outer = parent.source if parent else None
        if outer and (site not in outer.skeleton.direct.includes or outer.path in self.inspected):
            self.inspected.add(path)
        if path not in self._templates:
            if path in self.barred:
                raise RenderError(self.barred[path])
            limits.working_on(path)
            source, own = self._source(path), file_of(path)
            if source.error:
                raise RenderError(source.error)
            assumed = [site for file, site in self.assumed if file == own and site in source.outline.arms]
            self.environment.assumptions.add(own, source.outline, assumed)
            try:
                code = source.skeleton.code(self._stand_ins, bool(assumed) or self.environment.assumptions.watching)
            except TemplateSyntaxError as error:
                raise refuse_to_compile(source, error) from None
            if self._stand_ins:
                self.environment.add_stand_ins(source.skeleton.unknown)
            tracer = Tracer(source, self.trace)
            self._templates[path] = load_template(
                code, self.environment, tracer, lambda root: self._traced(root, tracer)
            )
        return self._templates[path]

    def _traced(self, root: Root, tracer: Tracer) -> Root:
        path = tracer.source.path

        def run(context: Context) -> Iterator[str]:
            if len(self._running) >= limits.INCLUDE_DEPTH:
                raise include_too_deep([*self._running, path])
            parent, site = self._origins[path] or (Node(ValueOwner("", "")), 0)
            outer = tracer.node if path in self._running else None
            tracer.node = parent.child(ValueOwner("fragment", path, path), site, tracer.source)
            self._running.append(path)
            limits.working_on(path)
            try:
                yield from root(context)
            finally:
                self._running.pop()
                tracer.node = outer or tracer.node
            limits.working_on(self._running[-1] if self._running else "")

        return run
