"""The context of a pass over one method."""

from typing import final

from jarpress.analysis.inlining.legality import Legality
from jarpress.analysis.inlining.prices import Prices
from jarpress.analysis.inlining.tree import TreeBuilder
from jarpress.analysis.mobility import Mobility
from jarpress.analysis.oracle import effects
from jarpress.analysis.proofs import Proofs, initialized_by
from jarpress.analysis.propagation import propagate
from jarpress.analysis.round_facts import RoundFacts
from jarpress.facts import effects as fx
from jarpress.model import opcodes as op
from jarpress.model.definitions import MethodDef
from jarpress.model.descriptors import OBJECT
from jarpress.model.refs import MethodRef
from jarpress.opt.context import Context
from jarpress.ssa.ir import Graph, Node
from jarpress.ssa.order import Dominators


@final
class Round:
    """What the methods of one round share."""

    def __init__(self, context: Context, facts: RoundFacts) -> None:
        self.context = context
        self.facts = facts
        self.pools = context.pools()
        bodies = {method.code for method in facts.program.methods()}
        context.shapes = {code: shape for code, shape in context.shapes.items() if code in bodies}
        legality = Legality(facts, Mobility(facts.program, self.pools), context.shapes)
        prices, settings = Prices(legality, self.pools), context.settings
        self.trees = TreeBuilder(
            legality, prices, settings.for_speed, settings.profile, settings.counts, context.timing
        )


@final
class MethodContext:
    """One method's graph and analyses. After `analyse`, nodes have their values and proofs. Both stay true, if not the
    best, through later edits."""

    def __init__(self, shared: Round, graph: Graph) -> None:
        self.round = shared
        self.context = shared.context
        self.facts = shared.facts
        self.program = shared.facts.program
        self.graph = graph
        self.method = graph.method
        self.changes = 0
        self.has_spent_budget = False
        self.has_guards = False
        self._growth = 0
        self._dominators: Dominators | None = None
        self._dominators_at = 0

    def allow(self, node: Node, what: str, why: str, callee: MethodDef | None = None) -> bool:
        """Ask before every change."""
        if not self.context.decisions.allow(self.method, what, why, node.position, callee):
            return False
        self.changes += 1
        return True

    def size(self) -> int:
        """About how many bytes of instructions the method has now."""
        return self.round.trees.legality.shape(self.method).size + self._growth

    def count_call(self, opcode: int, ref: MethodRef) -> None:
        """Counts a call that a pass has added."""
        only = self.facts.dispatch.targets(self.method.owner, opcode, ref, OBJECT, False).only()
        if only is not None:
            self.facts.usage.count_call(self.method, only, 1)

    def count_inlined(self, callee: MethodDef) -> None:
        """One of its calls here is replaced by its body, whose own calls now count as this method's."""
        assert callee.code is not None
        usage, trees = self.facts.usage, self.round.trees
        self._growth += max(trees.legality.shape(callee).size - 4, 0)
        self.round.pools.add(self.method.owner, self.round.pools.of_method(callee))
        usage.count_call(self.method, callee, -1)
        is_gone = not usage.sites[callee] and trees.legality.can_disappear(callee)
        for index, ref in enumerate(callee.code.operands):
            if isinstance(ref, MethodRef):
                only = self.facts.dispatch.targets(callee.owner, callee.code.ops[index], ref, OBJECT, False).only()
                if only is not None:
                    usage.count_call(self.method, only, 1)
                    usage.count_call(callee, only, -1 if is_gone else 0)
                    trees.prices.forget(only)
            elif (
                callee.code.ops[index] == op.NEW
                and ref is not None
                and ref.text in self.program.classes
                and not is_gone
            ):
                cls = self.program.classes[ref.text]
                usage.allocations[cls] = usage.allocations.get(cls, 0) + 1

    def dominators(self) -> Dominators:
        if self._dominators is None or self._dominators_at != self.changes:
            self._dominators = Dominators(self.graph)
            self._dominators_at = self.changes
        return self._dominators

    def analyse(self) -> Proofs:
        propagate(self.facts, self.graph, self.context.settings.checks_graphs)
        return Proofs(self.facts, self.graph, self.dominators())

    def effects(self, node: Node) -> int:
        return effects(self.facts, self.method, node)

    def is_removable(self, node: Node) -> bool:
        return self.effects(node) & fx.OBSERVABLE == 0

    def initializes_subclass(self, node: Node) -> bool:
        """Whether the node initializes a subclass of the method's class. That can be noticed: the subclass stays usable
        if its superclass's initializer then fails."""
        cls, own = initialized_by(self.facts, node), self.method.owner
        if cls is None:
            return False
        if cls is own:  # a static method may do it
            subclasses = self.program.children(own) if node.op == op.INVOKESTATIC else []
            return any(self.facts.must_initialize(subclass, own) for subclass in subclasses)
        if self.method.is_class_initializer():
            return self.program.inherits(cls, own.name)
        return self.facts.must_initialize(cls, own)

    def has_monitors(self) -> bool:
        return any(node.op == op.MONITORENTER for block in self.graph.blocks for node in block.nodes)
