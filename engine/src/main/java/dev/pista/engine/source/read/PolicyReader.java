package dev.pista.engine.source.read;

import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.Grant;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Policy;
import dev.pista.engine.source.draft.Mark;
import dev.pista.engine.source.draft.OnClash;
import dev.pista.engine.source.draft.SchemaDraft;
import dev.pista.engine.source.script.DirectiveKind;
import dev.pista.engine.text.grammar.SqlParser.AlterPolicyContext;
import dev.pista.engine.text.grammar.SqlParser.CreatePolicyContext;
import dev.pista.engine.text.grammar.SqlParser.PolicyTermsContext;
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
        Policy applyTo(SchemaDraft draft, Policy old) {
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
        Mark mark = in.mark(node, DirectiveKind.RENAMED_FROM, DirectiveKind.LINT_IGNORE);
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
