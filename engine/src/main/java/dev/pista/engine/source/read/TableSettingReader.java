package dev.pista.engine.source.read;

import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.Options;
import dev.pista.engine.schema.Table;
import dev.pista.engine.source.draft.Mistake;
import dev.pista.engine.source.draft.SchemaDraft;
import dev.pista.engine.text.grammar.SqlParser.ForeignOptionsContext;
import dev.pista.engine.text.grammar.SqlParser.QualifiedNameContext;
import dev.pista.engine.text.grammar.SqlParser.ReplicaIdentityContext;
import dev.pista.engine.text.grammar.SqlParser.RowSecurityContext;
import dev.pista.engine.text.grammar.SqlParser.TypedContext;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/** Reads the clauses of {@code ALTER TABLE} that set one property of the table itself. */
final class TableSettingReader {
    private TableSettingReader() {}

    static Consumer<SchemaDraft> read(StatementScope in, ParserRuleContext clause, Name name) {
        if (clause instanceof RowSecurityContext node) {
            boolean aboutForce = node.FORCE() != null;
            boolean on = node.DISABLE() == null && node.NO() == null;
            return change(name, table -> {
                Table.RowSecurity old = table.rowSecurity();
                Table.RowSecurity security =
                        new Table.RowSecurity(aboutForce ? old.enabled() : on, aboutForce ? on : old.forced());
                return with(table, table.ofType(), security, table.replicaIdentity(), table.foreign());
            });
        } else if (clause instanceof ReplicaIdentityContext node) {
            return replicaIdentity(in.source(), node, name);
        } else if (clause instanceof ForeignOptionsContext node) {
            UnaryOperator<Options> options = OptionReader.change(in.source(), node);
            return change(name, table -> {
                Table.Foreign old = table.foreign();
                if (old == null) {
                    throw new Mistake("table " + name + " is not a foreign table");
                }
                Table.Foreign foreign = new Table.Foreign(old.server(), options.apply(old.options()));
                return with(table, table.ofType(), table.rowSecurity(), table.replicaIdentity(), foreign);
            });
        }
        QualifiedNameContext typeName = ((TypedContext) clause).qualifiedName();
        Name type = typeName == null ? null : in.relation(typeName);
        return change(name, table -> with(table, type, table.rowSecurity(), table.replicaIdentity(), table.foreign()));
    }

    private static Consumer<SchemaDraft> replicaIdentity(Source source, ReplicaIdentityContext node, Name name) {
        String index = source.optionalValue(node.name());
        String mode = index != null ? "USING INDEX" : source.value(node).toUpperCase(Locale.ROOT);
        Table.ReplicaIdentity identity = new Table.ReplicaIdentity(mode, index);
        Consumer<SchemaDraft> change =
                change(name, table -> with(table, table.ofType(), table.rowSecurity(), identity, table.foreign()));
        return draft -> {
            if (index != null) {
                draft.partitionIndexes().require(name.sibling(index));
            }
            change.accept(draft);
        };
    }

    private static Consumer<SchemaDraft> change(Name name, UnaryOperator<Table> change) {
        return draft -> draft.replace(change.apply(draft.tables().require(name)));
    }

    private static Table with(
            Table table,
            @Nullable Name ofType,
            Table.RowSecurity security,
            Table.ReplicaIdentity identity,
            Table.@Nullable Foreign foreign) {
        return new Table(
                table.name(),
                table.columns(),
                table.partitionKey(),
                table.partition(),
                table.inherits(),
                ofType,
                table.storage(),
                security,
                identity,
                foreign);
    }
}
