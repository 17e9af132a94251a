package dev.pista.engine.source.read;

import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Directive;
import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.IndexShape;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Storage;
import dev.pista.engine.schema.Table;
import dev.pista.engine.source.draft.ColumnSpec;
import dev.pista.engine.source.draft.ConstraintSpec;
import dev.pista.engine.source.draft.Constraints;
import dev.pista.engine.source.draft.Mark;
import dev.pista.engine.source.draft.OnClash;
import dev.pista.engine.source.draft.TableCreation;
import dev.pista.engine.source.draft.TableSpec;
import dev.pista.engine.source.draft.Tables;
import dev.pista.engine.source.script.DirectiveKind;
import dev.pista.engine.text.grammar.SqlParser.ColumnContext;
import dev.pista.engine.text.grammar.SqlParser.CreateTableContext;
import dev.pista.engine.text.grammar.SqlParser.LikeContext;
import dev.pista.engine.text.grammar.SqlParser.LikeOptionContext;
import dev.pista.engine.text.grammar.SqlParser.OverrideContext;
import dev.pista.engine.text.grammar.SqlParser.PartitionBoundContext;
import dev.pista.engine.text.grammar.SqlParser.PartitionKeyContext;
import dev.pista.engine.text.grammar.SqlParser.PersistenceContext;
import dev.pista.engine.text.grammar.SqlParser.TableConstraintContext;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.antlr.v4.runtime.tree.ParseTree;
import org.jspecify.annotations.Nullable;

/** Reads {@code CREATE TABLE}. */
final class TableReader {
    private static final String[] LIKE_OPTIONS = {
        "ALL",
        "COMMENTS",
        "COMPRESSION",
        "CONSTRAINTS",
        "DEFAULTS",
        "GENERATED",
        "IDENTITY",
        "INDEXES",
        "STATISTICS",
        "STORAGE"
    };

    private final StatementScope in;
    private final Name name;
    private final List<ColumnSpec> columns = new ArrayList<>();
    private final List<TableSpec.Like> likes = new ArrayList<>();
    private final List<ConstraintSpec> constraints = new ArrayList<>();
    private final List<TableSpec.NotNull> notNulls = new ArrayList<>();
    private final Map<ObjectId, List<String>> generatedFrom = new LinkedHashMap<>();

    private TableReader(StatementScope in, Name name) {
        this.in = in;
        this.name = name;
    }

    static void create(StatementScope in, CreateTableContext node) {
        if (isTemporary(node.persistence())) {
            in.unsupported("temporary objects are no part of a schema");
            return;
        }
        new TableReader(in, in.declared(in.written(node.qualifiedName(0)), Kind.TABLE, Kind.TYPE)).read(node);
    }

    static boolean isTemporary(@Nullable PersistenceContext node) {
        return node != null && node.UNLOGGED() == null;
    }

    static Table.Partition partition(StatementScope in, Name parent, PartitionBoundContext bound) {
        String text = in.source().expression(bound).sql();
        return new Table.Partition(parent, new Expression(bound.DEFAULT() != null ? "DEFAULT" : text));
    }

    private void read(CreateTableContext node) {
        Mark mark = in.mark(
                node,
                DirectiveKind.RENAMED_FROM,
                DirectiveKind.IGNORE,
                DirectiveKind.BULK_ALTER,
                DirectiveKind.ONLINE,
                DirectiveKind.REFUSE_HAZARD,
                DirectiveKind.LINT_IGNORE);
        OnClash onClash = OnClash.of(false, node.ifNotExists() != null);
        KeyReader keys = new KeyReader(in);
        Table table = frame(node, keys);
        if (node.query() != null) {
            readAsQuery(node, table, mark, onClash);
            return;
        } else if (node.tableElements() == null && node.ofType == null && node.partitionOf == null) {
            throw in.source()
                    .syntaxError(Source.to(node.names() != null ? node.names().name(0) : node.qualifiedName(0)), "");
        }
        if (node.tableElements() != null) {
            node.tableElements().tableElement().forEach(element -> readElement(element.getChild(0)));
        } else if (node.overrides() != null) {
            node.overrides()
                    .override()
                    .forEach(element -> readElement(element.name() != null ? element : element.getChild(0)));
        }
        Tables.requireRoom(name, columns.size());
        TableSpec spec = new TableSpec(
                table,
                List.copyOf(columns),
                List.copyOf(likes),
                withoutRepeatedKeys(),
                List.copyOf(notNulls),
                keys.columns(),
                mark,
                onClash);
        Map<ObjectId, List<String>> generated = generatedFrom.isEmpty() ? Map.of() : generatedFrom;
        in.emit(node, draft -> {
            TableCreation.run(draft, spec);
            generated.forEach((column, used) -> draft.usesColumns(column, table.name(), used));
        });
    }

    /** Only running the query would give the columns. The table is declared as ignored, so that it is not dropped. */
    private void readAsQuery(CreateTableContext node, Table table, Mark mark, OnClash onClash) {
        ViewReader.requireQuery(in.source(), node.query());
        if (!mark.hints().contains(Directive.Flag.IGNORE)) {
            in.unsupported(name + " is left as it is; write out its columns, or use pista import");
        }
        in.emit(node, draft -> {
            if (draft.declare(table, mark.with(Directive.Flag.IGNORE), onClash)) {
                draft.tables().created(table, true);
            }
        });
    }

    private Table frame(CreateTableContext node, KeyReader keys) {
        Source source = in.source();
        PartitionKeyContext key = node.partitionKey();
        boolean foreign = node.FOREIGN() != null;
        if (foreign == (node.server == null)) {
            throw source.mistake(
                    node, foreign ? "a foreign table needs a SERVER" : "only a foreign table has a SERVER");
        }
        return new Table(
                name,
                List.of(),
                key == null
                        ? null
                        : new Table.PartitionKey(
                                source.choice(key.name(), "partitioning strategy", "RANGE", "LIST", "HASH"),
                                keys.keys(key.indexKeys().indexKey())),
                node.partitionOf == null ? null : partition(in, in.relation(node.partitionOf), node.partitionBound()),
                node.inherits() == null
                        ? List.of()
                        : node.inherits().qualifiedName().stream()
                                .map(in::relation)
                                .toList(),
                node.ofType == null ? null : in.relation(node.ofType),
                foreign
                        ? Storage.DEFAULT
                        : StorageReader.read(in, node.storage(), node.persistence() != null, key != null),
                Table.RowSecurity.OFF,
                Table.ReplicaIdentity.DEFAULT,
                foreign
                        ? new Table.Foreign(
                                source.value(node.server), OptionReader.foreignOptions(source, node.foreignOptions()))
                        : null);
    }

    private void readElement(ParseTree element) {
        if (element instanceof LikeContext like) {
            likes.add(like(like));
        } else if (element instanceof TableConstraintContext constraint && constraint.notNull() != null) {
            notNulls.add(ConstraintReader.notNull(in, constraint));
        } else if (element instanceof TableConstraintContext constraint) {
            constraints.add(ConstraintReader.ofTable(in, name, constraint));
        } else {
            ColumnReader column = element instanceof ColumnContext typed
                    ? ColumnReader.read(in, name, typed)
                    : ColumnReader.read(in, name, (OverrideContext) element);
            columns.add(column.spec());
            constraints.addAll(column.constraints());
            if (!column.generatedFrom().isEmpty()) {
                generatedFrom.put(column.spec().column().id(), column.generatedFrom());
            }
        }
    }

    private TableSpec.Like like(LikeContext node) {
        Set<String> including = new HashSet<>();
        for (LikeOptionContext option : node.likeOption()) {
            String chosen = in.source().choice(option.label(), "LIKE option", LIKE_OPTIONS);
            for (String what : chosen.equals("ALL") ? List.of(LIKE_OPTIONS) : List.of(chosen)) {
                if (option.INCLUDING() != null) {
                    including.add(what.toLowerCase(Locale.ROOT));
                } else {
                    including.remove(what.toLowerCase(Locale.ROOT));
                }
            }
        }
        return new TableSpec.Like(in.relation(node.qualifiedName()), columns.size(), including, in.mark(node));
    }

    /** Within one statement PostgreSQL makes one key of two alike, preferring the primary key and any written name. */
    private List<ConstraintSpec> withoutRepeatedKeys() {
        List<ConstraintSpec> kept = new ArrayList<>();
        for (ConstraintSpec spec : constraints) {
            int twin = spec.constraint().body() instanceof Constraint.Key ? indexOfTwin(kept, spec) : -1;
            if (twin < 0) {
                kept.add(spec);
                continue;
            }
            ConstraintSpec winner = isPrimary(spec) ? spec : kept.get(twin);
            ConstraintSpec loser = isPrimary(spec) ? kept.get(twin) : spec;
            String chosen = (winner.constraint().name().isEmpty() ? loser : winner)
                    .constraint()
                    .name();
            kept.set(
                    twin,
                    new ConstraintSpec(
                            Constraints.named(winner.constraint(), chosen),
                            winner.nameParts(),
                            winner.columns(),
                            winner.usingIndex(),
                            winner.mark()));
        }
        return List.copyOf(kept);
    }

    private static int indexOfTwin(List<ConstraintSpec> earlier, ConstraintSpec spec) {
        IndexShape shape = ((Constraint.Key) spec.constraint().body()).index();
        for (int i = 0; i < earlier.size(); i++) {
            Constraint other = earlier.get(i).constraint();
            if (other.body() instanceof Constraint.Key key
                    && !(key.primary() && isPrimary(spec))
                    && other.deferral() == spec.constraint().deferral()
                    && key.index().keys().equals(shape.keys())
                    && key.index().include().equals(shape.include())
                    && key.index().nullsNotDistinct() == shape.nullsNotDistinct()) {
                return i;
            }
        }
        return -1;
    }

    private static boolean isPrimary(ConstraintSpec spec) {
        return spec.constraint().body() instanceof Constraint.Key key && key.primary();
    }
}
