package dev.pista.engine.parse.read;

import dev.pista.engine.grammar.SqlParser.AlterPolicyContext;
import dev.pista.engine.grammar.SqlParser.CreatePolicyContext;
import dev.pista.engine.grammar.SqlParser.PolicyTermsContext;
import dev.pista.engine.model.Expression;
import dev.pista.engine.model.Grant;
import dev.pista.engine.model.Kind;
import dev.pista.engine.model.ObjectId;
import dev.pista.engine.model.Policy;
import dev.pista.engine.parse.draft.Draft;
import dev.pista.engine.parse.draft.Mark;
import dev.pista.engine.parse.draft.OnClash;
import dev.pista.engine.parse.script.Directive;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Reads row security policies. */
final class PolicyReader {
    private PolicyReader() {}

    /** What {@code CREATE POLICY} and {@code ALTER POLICY} can both say. Each part is empty or null if left out. */
    private record Terms(
            List<String> roles,
            @Nullable Expression using,
            @Nullable Expression withCheck) {
        Policy applyTo(Draft draft, Policy old) {
            List<String> named = roles.stream()
                    .map(draft.outside()::role)
                    .distinct()
                    .sorted()
                    .toList();
            return new Policy(
                    old.table(),
                    old.name(),
                    old.permissive(),
                    old.command(),
                    named.isEmpty() ? old.roles() : named.contains(Grant.PUBLIC) ? List.of(Grant.PUBLIC) : named,
                    using != null ? using : old.using(),
                    withCheck != null ? withCheck : old.withCheck());
        }
    }

    static void create(StatementScope in, CreatePolicyContext node) {
        String command = node.command == null
                ? "ALL"
                : in.source().token(node.command.getTokenIndex()).value().toUpperCase(Locale.ROOT);
        Policy bare = new Policy(
                in.relation(node.qualifiedName()),
                in.source().value(node.name()),
                node.RESTRICTIVE() == null,
                command,
                List.of(Grant.PUBLIC),
                null,
                null);
        Terms terms = terms(in, node.policyTerms());
        Mark mark = in.mark(node, Directive.RENAMED_FROM);
        in.emit(node, draft -> {
            TriggerReader.requireHost(draft, bare.table());
            draft.declare(terms.applyTo(draft, bare), mark, OnClash.FAIL);
        });
    }

    static void alter(StatementScope in, AlterPolicyContext node) {
        ObjectId id = ObjectId.member(
                Kind.POLICY, in.relation(node.qualifiedName()), in.source().value(node.name()));
        Terms terms = terms(in, node.policyTerms());
        in.emit(node, draft -> draft.replace(terms.applyTo(draft, draft.require(id, Policy.class))));
    }

    private static Terms terms(StatementScope in, PolicyTermsContext node) {
        return new Terms(
                node.roles() == null ? List.of() : in.roles(node.roles()),
                in.source().optionalExpression(node.using),
                node.check() == null
                        ? null
                        : in.source().expression(node.check().enclosed()));
    }
}
