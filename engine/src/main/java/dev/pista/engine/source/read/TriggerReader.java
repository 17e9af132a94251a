package dev.pista.engine.source.read;

import dev.pista.engine.schema.Deferral;
import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.Firing;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Rule;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TableMember;
import dev.pista.engine.schema.Trigger;
import dev.pista.engine.source.draft.Mark;
import dev.pista.engine.source.draft.OnClash;
import dev.pista.engine.source.draft.Outside;
import dev.pista.engine.source.draft.SchemaDraft;
import dev.pista.engine.source.script.DirectiveKind;
import dev.pista.engine.text.grammar.SqlParser;
import dev.pista.engine.text.grammar.SqlParser.CreateRuleContext;
import dev.pista.engine.text.grammar.SqlParser.CreateTriggerContext;
import dev.pista.engine.text.grammar.SqlParser.FiringContext;
import dev.pista.engine.text.grammar.SqlParser.QueryContext;
import dev.pista.engine.text.grammar.SqlParser.TriggerEventContext;
import dev.pista.engine.text.grammar.SqlParser.WordContext;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads triggers and rules, and when they fire. */
final class TriggerReader {
    private static final Set<String> BUILT_IN =
            Set.of("suppress_redundant_updates_trigger", "tsvector_update_trigger", "tsvector_update_trigger_column");
    private static final List<String> EVENT_ORDER = List.of("INSERT", "DELETE", "UPDATE", "TRUNCATE");

    private TriggerReader() {}

    static void trigger(StatementScope in, CreateTriggerContext node) {
        Source source = in.source();
        Set<String> events = new HashSet<>();
        List<String> columns = new ArrayList<>();
        for (TriggerEventContext event : node.triggerEvent()) {
            events.add(source.token(Source.from(event)).value().toUpperCase(Locale.ROOT));
            columns.addAll(source.values(event.name()));
        }
        Trigger trigger = new Trigger(
                in.relation(node.table),
                source.value(node.name()),
                node.BEFORE() != null ? "BEFORE" : node.AFTER() != null ? "AFTER" : "INSTEAD OF",
                EVENT_ORDER.stream().filter(events::contains).toList(),
                columns,
                node.ROW() != null,
                transitionTable(source, node, SqlParser.OLD),
                transitionTable(source, node, SqlParser.NEW),
                source.optionalExpression(node.enclosed()),
                function(in, in.written(node.functionName())),
                node.word().stream().map(word -> argument(source, word)).toList(),
                node.CONSTRAINT() == null
                        ? null
                        : new Trigger.AsConstraint(
                                ConstraintReader.deferral(node.constraintAttribute(), Deferral.NOT_DEFERRABLE),
                                node.other == null ? null : in.relation(node.other)),
                Firing.ENABLED);
        Mark mark = in.mark(node, DirectiveKind.RENAMED_FROM, DirectiveKind.LINT_IGNORE);
        OnClash onClash = OnClash.of(node.orReplace() != null, false);
        in.emit(node, draft -> {
            requireHost(draft, trigger.table());
            draft.declare(trigger, mark, onClash);
            draft.usesColumns(trigger.id(), trigger.table(), trigger.columns());
        });
    }

    /** PostgreSQL passes a small whole number by its value, so without leading zeros. */
    private static String argument(Source source, WordContext word) {
        String text = source.value(word);
        return word.signedNumber() != null && text.matches("\\d{1,9}") ? String.valueOf(Integer.parseInt(text)) : text;
    }

    /** A trigger or policy may hang on a table that belongs to another project, in a schema that is not managed. */
    static void requireHost(SchemaDraft draft, Name table) {
        Outside outside = draft.outside();
        boolean elsewhere = outside.isForeignSchema(table.schema()) || outside.isFallbackSchema(table.schema());
        if (!(elsewhere && outside.holds(table))) {
            draft.relation(table);
        }
    }

    static void rule(StatementScope in, CreateRuleContext node) {
        Source source = in.source();
        if (node.event.getType() == SqlParser.SELECT) {
            throw in.source().mistake(node, "a rule ON SELECT is not read; declare a view instead");
        }
        TokenChecks.checkNoStatementWithin(source, Source.from(node.query()));
        Rule rule = new Rule(
                in.relation(node.qualifiedName()),
                source.value(node.name()),
                source.token(node.event.getTokenIndex()).value().toUpperCase(Locale.ROOT),
                source.optionalExpression(node.expression()),
                node.INSTEAD() != null,
                actions(source, node.query()),
                Firing.ENABLED);
        Mark mark = in.mark(node, DirectiveKind.RENAMED_FROM, DirectiveKind.LINT_IGNORE);
        OnClash onClash = OnClash.of(node.orReplace() != null, false);
        in.emit(node, draft -> {
            draft.relation(rule.table());
            draft.declare(rule, mark, onClash);
        });
    }

    /** {@code ENABLE} or {@code DISABLE} of one trigger or rule, or of all triggers. */
    static Consumer<SchemaDraft> firing(Source source, FiringContext node, Name table) {
        Firing firing = node.DISABLE() != null
                ? Firing.DISABLED
                : node.REPLICA() != null ? Firing.REPLICA : node.ALWAYS() != null ? Firing.ALWAYS : Firing.ENABLED;
        if (node.name() == null) {
            return draft -> draft.members(table).stream()
                    .filter(Trigger.class::isInstance)
                    .forEach(member -> draft.replace(with(member, firing)));
        }
        ObjectId id = ObjectId.member(node.RULE() != null ? Kind.RULE : Kind.TRIGGER, table, source.value(node.name()));
        return draft -> {
            if (draft.find(id) == null
                    && draft.relation(table) instanceof Table holder
                    && holder.partition() != null
                    && draft.outside().holds(id.qualifiedName())) {
                draft.warn("ignored: the state of a partition's copy of its parent's trigger is not managed");
            } else {
                draft.replace(with(draft.require(id, TableMember.class), firing));
            }
        };
    }

    private static TableMember with(TableMember member, Firing firing) {
        if (member instanceof Rule rule) {
            return new Rule(
                    rule.table(), rule.name(), rule.event(), rule.condition(), rule.instead(), rule.actions(), firing);
        }
        Trigger old = (Trigger) member;
        return new Trigger(
                old.table(),
                old.name(),
                old.timing(),
                old.events(),
                old.columns(),
                old.forEachRow(),
                old.oldTable(),
                old.newTable(),
                old.condition(),
                old.function(),
                old.arguments(),
                old.constraint(),
                firing);
    }

    private static @Nullable String transitionTable(Source source, CreateTriggerContext node, int keyword) {
        return node.transitionTable().stream()
                .filter(table -> Source.first(table) == keyword)
                .map(table -> source.value(table.name()))
                .findFirst()
                .orElse(null);
    }

    private static List<Expression> actions(Source source, QueryContext node) {
        if (Source.first(node) == SqlParser.NOTHING && node.getChildCount() == 1) {
            return List.of();
        }
        int parentheses = node.getChildCount() == 1 && Source.first(node) == SqlParser.OPEN ? 1 : 0;
        List<Expression> actions = new ArrayList<>();
        int from = Source.from(node) + parentheses;
        int end = Source.to(node) - parentheses;
        for (int i = from; i <= end; i++) {
            if (i == end || source.token(i).is(";")) {
                if (i > from) {
                    actions.add(source.expression(from, i));
                }
                from = i + 1;
            }
        }
        return actions;
    }

    private static Name function(StatementScope in, Name written) {
        Name found = in.resolve(Kind.ROUTINE, written);
        return BUILT_IN.contains(written.name()) && in.settings().findsBuiltInBefore(written, found) ? written : found;
    }
}
