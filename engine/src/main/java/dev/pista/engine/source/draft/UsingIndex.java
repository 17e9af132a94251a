package dev.pista.engine.source.draft;

import static dev.pista.engine.text.Quoting.quote;

import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Directive;
import dev.pista.engine.schema.Index;
import dev.pista.engine.schema.IndexKey;
import dev.pista.engine.schema.IndexShape;
import dev.pista.engine.schema.Indexes;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Origin;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Table;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns a unique index into the key that takes it over. */
final class UsingIndex {
    private UsingIndex() {}

    static void add(SchemaDraft draft, ConstraintSpec spec, String indexName) {
        Constraint written = spec.constraint();
        boolean primary = ((Constraint.Key) written.body()).primary();
        Constraint named = written.name().isEmpty() ? Constraints.named(written, indexName) : written;
        Index index = index(draft, named, written.table().sibling(indexName), primary);
        if (index == null) {
            return;
        }
        String obstacle = obstacle(index, draft.tables().require(written.table()));
        if (obstacle != null) {
            throw new Mistake("cannot add constraint " + quote(named.name()) + " USING INDEX " + quote(indexName) + ": "
                    + obstacle);
        }
        if (primary) {
            Constraints.requireNoPrimaryKey(draft, named);
        }
        Mark mark = spec.mark().with(new Directive.UsingIndex(index));
        Origin origin = draft.origin(index.id());
        for (Directive hint : origin == null ? List.<Directive>of() : origin.hints()) {
            mark = hint instanceof Directive.Flag ? mark.with(hint) : mark;
        }
        Constraint.Key key = new Constraint.Key(primary, index.shape(), false, null);
        Constraint constraint = named.withBody(key);
        if (origin != null) {
            draft.mentions().add(new Mention(constraint.id(), Mention.Aspect.DEFINITION, origin.position()));
        }
        draft.remove(index.id());
        draft.declare(constraint, mark, OnClash.FAIL);
        draft.annotations().renamedIndex(index.name(), Indexes.indexId(constraint));
        draft.usesColumns(
                constraint.id(),
                constraint.table(),
                Stream.concat(key.columns().stream(), index.shape().include().stream())
                        .toList());
        if (primary) {
            Constraints.setNotNull(draft, constraint, false);
        }
    }

    /** A unique key may name an index that only the database has. Null if there is no database to ask. */
    private static @Nullable Index index(SchemaDraft draft, Constraint key, Name name, boolean primary) {
        if (draft.find(ObjectId.of(Kind.INDEX, name)) instanceof Index declared) {
            return declared;
        } else if (draft.names().hasRelation(name)) {
            throw new Mistake(name + " is no plain index, so a key cannot take it over");
        }
        if (!primary && draft.outside().holds(name)) {
            Schema database = draft.outside().database(name.schema());
            if (database == null) {
                draft.warn("key " + quote(key.name())
                        + " is unknown without a database, since the files do not declare index " + name);
                return null;
            }
            SchemaObject existing =
                    database.has(key.id()) ? database.get(key.id()) : database.get(ObjectId.of(Kind.INDEX, name));
            Index index = existing == null ? null : Indexes.of(existing);
            if (index != null) {
                return new Index(name, index.table(), index.unique(), index.shape(), null, true);
            }
        }
        throw Undeclared.of("index", name);
    }

    private static @Nullable String obstacle(Index index, Table table) {
        IndexShape shape = index.shape();
        if (!index.table().equals(table.name())) {
            return "the index is on " + index.table();
        } else if (table.isPartitioned()) {
            return "PostgreSQL does not support this on a partitioned table; declare the key itself, under -- pista:online";
        } else if (!index.unique()) {
            return "it is not a unique index";
        } else if (!shape.method().equals("btree")) {
            return "it is not a B-tree index";
        } else if (shape.predicate() != null) {
            return "it is a partial index";
        } else if (shape.hasExpressions()) {
            return "the index contains expressions";
        }
        return shape.keys().stream().allMatch(key -> sortsByDefault(key, table))
                ? null
                : "the index does not have the default sort order, collation and operator class";
    }

    private static boolean sortsByDefault(IndexKey key, Table table) {
        Name own = table.column(key.expression().asColumn().orElseThrow())
                .map(Column::collation)
                .orElse(Name.bare("default"));
        Name operatorClass = key.operatorClass().name();
        return !key.descending()
                && !key.nullsFirst()
                && (!key.collation().explicit() || own.equals(key.collation().name()))
                && (operatorClass == null || !operatorClass.name().endsWith("_pattern_ops"));
    }
}
