package dev.pista.engine.diff;

import dev.pista.engine.database.catalog.TypeFacts;
import dev.pista.engine.diff.Difference.Change;
import dev.pista.engine.diff.spelling.Answer;
import dev.pista.engine.diff.spelling.Question;
import dev.pista.engine.schema.Attribute;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.CompositeType;
import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Definition;
import dev.pista.engine.schema.Domain;
import dev.pista.engine.schema.DomainConstraint;
import dev.pista.engine.schema.EnumType;
import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.Extension;
import dev.pista.engine.schema.Index;
import dev.pista.engine.schema.IndexShape;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Options;
import dev.pista.engine.schema.Policy;
import dev.pista.engine.schema.Publication;
import dev.pista.engine.schema.Routine;
import dev.pista.engine.schema.Rule;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Statistics;
import dev.pista.engine.schema.Storage;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.Trigger;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.schema.UserType;
import dev.pista.engine.schema.View;
import dev.pista.engine.schema.ViewDefault;
import dev.pista.engine.schema.ddl.DefinitionDdl;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Says whether an object of the database is as declared, and if not, whether it can be changed in place. */
public final class Equivalence {
    /**
     * What counts as a difference.
     *
     * @param majorVersion of the server that the change is for
     * @param storageParameters whether those of tables and materialized views count
     * @param assumeValidated whether {@code NOT VALID} is overlooked
     * @param lacksToast tells the relations that have no TOAST table
     */
    public record Rules(
            int majorVersion,
            boolean storageParameters,
            boolean assumeValidated,
            TypeFacts types,
            Predicate<Name> lacksToast) {}

    private final Texts texts;
    private final Rules rules;
    private final Schema current;
    private final Schema future;
    private final ColumnEquivalence columns;
    private final IndexEquivalence indexes;
    private final CodeEquivalence code;

    Equivalence(Texts texts, Rules rules, Schema current, Schema future) {
        this.texts = texts;
        this.rules = rules;
        this.current = current;
        this.future = future;
        columns = new ColumnEquivalence(texts, rules, future);
        indexes = new IndexEquivalence(texts, rules, current, future);
        code = new CodeEquivalence(texts);
    }

    public ColumnEquivalence columns() {
        return columns;
    }

    public CodeEquivalence code() {
        return code;
    }

    /** Whether the object counts as changed only because no server could compare its texts. */
    public boolean isUnverified(ObjectId id) {
        return texts.isUnverified(id);
    }

    /** Whether two indexes or constraints are alike but for their names, their validity and what they are attached to. */
    public boolean sameShape(SchemaObject before, SchemaObject after) {
        if (before instanceof DomainConstraint old && after instanceof DomainConstraint wanted) {
            return current.type(old.domain()) instanceof Domain domain
                    && texts.same(
                            wanted.id(),
                            old.check(),
                            wanted.check(),
                            (from, to, path) -> new Question.DomainCheck(from, to, domain.base(), path));
        }
        return indexes.sameShape(before, after);
    }

    public boolean samePartitionKey(Table before, Table after) {
        Table.PartitionKey old = before.partitionKey();
        Table.PartitionKey wanted = after.partitionKey();
        return (old == null || wanted == null)
                ? old == null && wanted == null
                : old.strategy().equals(wanted.strategy())
                        && indexes.sameKeys(after.id(), after.name(), old.keys(), wanted.keys());
    }

    /** Whether both are no partition, or partitions of one parent with the same bound. */
    public boolean samePartition(Table before, Table after) {
        Table.Partition old = before.partition();
        Table.Partition wanted = after.partition();
        return (old == null || wanted == null)
                ? old == null && wanted == null
                : old.parent().equals(wanted.parent())
                        && old.isDefault() == wanted.isDefault()
                        && (old.isDefault()
                                || texts.same(
                                        after.id(),
                                        old.bound(),
                                        wanted.bound(),
                                        (from, to, path) ->
                                                new Question.PartitionBound(from, to, wanted.parent(), path)));
    }

    public boolean sameDefault(Domain before, Domain after) {
        Expression had = before.effectiveDefault(current::type);
        Expression wanted = after.effectiveDefault(future::type);
        return (had == null && wanted == null) || texts.sameValue(after.id(), had, wanted, after.base());
    }

    /** A domain that declares no default is given that of the domain under it, unless it drops that. */
    public Domain effective(Domain declared) {
        return declared.withDefault(declared.effectiveDefault(future::type));
    }

    /** The declared storage, with what is not compared or means the same taken from the database's. */
    public Storage effective(Storage before, Storage after, boolean plainView) {
        boolean keepParameters = !(plainView || rules.storageParameters());
        Options parameters =
                keepParameters ? before.parameters() : Parameters.spelledLike(before.parameters(), after.parameters());
        return new Storage(
                after.unlogged(),
                parameters,
                indexes.tablespace(after.tablespace()),
                after.accessMethod(),
                after.clusterIndex());
    }

    /** The declared shape of an index, with parameters that mean the same spelled as in the other, and no tablespace for the default. */
    public IndexShape effective(IndexShape before, IndexShape after) {
        return after.withStorage(
                Parameters.spelledLike(before.parameters(), after.parameters()),
                indexes.tablespace(after.tablespace()));
    }

    /** Whether the table would forget some of the declared parameters, unless a column brings it a TOAST table. */
    public boolean awaitsToast(Table declared) {
        return !storable(declared.name(), declared.storage()).equals(declared.storage());
    }

    /** The server accepts {@code toast.} parameters for a relation without a TOAST table, and forgets them. */
    private Storage storable(Name relation, Storage declared) {
        Options kept = Parameters.withoutToast(declared.parameters());
        return kept.equals(declared.parameters()) || !rules.lacksToast().test(relation)
                ? declared
                : declared.withParameters(kept);
    }

    /** Leaves out the declared objects and columns that the database has just so. It asks about all texts at once. */
    List<Counterparts> withoutUnchanged(List<Counterparts> pairs) {
        return texts.sift(pairs, pair -> pair.before() != null && same(pair.before(), pair.after()));
    }

    /** Whether an object of the database needs no change to be as declared. */
    public boolean same(SchemaObject before, SchemaObject after) {
        return change(before, after).isEmpty();
    }

    /** How an object must change; empty if it need not. */
    Optional<Change> change(SchemaObject before, SchemaObject after) {
        if (before.getClass() != after.getClass()) {
            return Optional.of(Change.RECREATE);
        }
        return switch (after.id().kind()) {
            case SCHEMA -> Optional.empty();
            case EXTENSION -> inPlaceUnless(sameExtension((Extension) before, (Extension) after));
            case SEQUENCE, DEFAULT_PRIVILEGES -> inPlaceUnless(before.equals(after));
            case TYPE -> type((UserType) before, (UserType) after);
            case DOMAIN_CONSTRAINT ->
                indexes.validity(
                        sameShape(before, after),
                        ((DomainConstraint) before).valid(),
                        ((DomainConstraint) after).valid());
            case TABLE -> inPlaceUnless(sameTable((Table) before, (Table) after));
            case COLUMN -> columns.change((Column) before, (Column) after);
            case DEFAULT -> inPlaceUnless(sameViewDefault((ViewDefault) before, (ViewDefault) after));
            case CONSTRAINT -> indexes.change((Constraint) before, (Constraint) after);
            case INDEX -> indexes.change((Index) before, (Index) after);
            case STATISTICS -> indexes.change((Statistics) before, (Statistics) after);
            case VIEW -> view((View) before, (View) after);
            case TRIGGER -> code.change((Trigger) before, (Trigger) after);
            case RULE ->
                inPlaceUnless(code.sameDefinition((Rule) before, (Rule) after)
                        && ((Rule) before).firing() == ((Rule) after).firing());
            case POLICY -> code.change((Policy) before, (Policy) after);
            case PUBLICATION -> code.change((Publication) before, (Publication) after);
            case ROUTINE ->
                after instanceof Routine routine
                        ? code.change((Routine) before, routine)
                        : definition((Definition) before, (Definition) after);
            case FOREIGN_DATA_WRAPPER,
                    SERVER,
                    COLLATION,
                    TEXT_SEARCH_PARSER,
                    TEXT_SEARCH_TEMPLATE,
                    TEXT_SEARCH_DICTIONARY,
                    TEXT_SEARCH_CONFIGURATION,
                    OPERATOR,
                    OPERATOR_FAMILY,
                    OPERATOR_CLASS,
                    CAST,
                    EVENT_TRIGGER -> definition((Definition) before, (Definition) after);
        };
    }

    static Optional<Change> inPlaceUnless(boolean same) {
        return same ? Optional.empty() : Optional.of(Change.ALTER);
    }

    private static Optional<Change> definition(Definition before, Definition after) {
        return before.equals(after)
                ? Optional.empty()
                : Optional.of(DefinitionDdl.alter(before, after).isEmpty() ? Change.RECREATE : Change.ALTER);
    }

    private static boolean sameExtension(Extension before, Extension after) {
        return (after.schema() == null || after.schema().equals(before.schema()))
                && (after.version() == null || after.version().equals(before.version()));
    }

    private boolean sameTable(Table before, Table after) {
        return samePartitionKey(before, after)
                && samePartition(before, after)
                && before.inherits().containsAll(after.inherits())
                && after.inherits().containsAll(before.inherits())
                && Objects.equals(before.ofType(), after.ofType())
                && sameStorage(before, after)
                && before.rowSecurity().equals(after.rowSecurity())
                && before.replicaIdentity().equals(after.replicaIdentity())
                && Objects.equals(before.foreign(), after.foreign());
    }

    private boolean sameStorage(Table before, Table after) {
        Storage declared = storable(before.name(), after.storage());
        if (!declared.equals(after.storage()) && !types(before).equals(types(after))) {
            // A new or wider column may bring a TOAST table with it.
            declared = after.storage();
        }
        return before.storage().equals(effective(before.storage(), declared, false));
    }

    private static Map<String, TypeRef> types(Table table) {
        return table.columns().stream().collect(Collectors.toMap(Column::name, Column::type));
    }

    private boolean sameViewDefault(ViewDefault before, ViewDefault after) {
        View view = current.view(before.table());
        TypeRef type = view == null
                ? TypeRef.TEXT
                : view.columns().stream()
                        .filter(column -> column.name().equals(before.column()))
                        .map(Attribute::type)
                        .findFirst()
                        .orElse(TypeRef.TEXT);
        return texts.sameValue(after.id(), before.expression(), after.expression(), type);
    }

    private Optional<Change> view(View before, View after) {
        Answer query = code.query(before, after);
        if (before.materialized() != after.materialized()
                || query == Answer.RESHAPED
                || (query != Answer.SAME && after.materialized())) {
            return Optional.of(Change.RECREATE);
        }
        return inPlaceUnless(query == Answer.SAME
                && columns.sameSettings(before, after)
                && before.storage()
                        .equals(effective(
                                before.storage(), storable(before.name(), after.storage()), !after.materialized())));
    }

    private Optional<Change> type(UserType before, UserType after) {
        if (before instanceof EnumType old && after instanceof EnumType wanted) {
            boolean onlyAdds = wanted.values().stream()
                    .filter(Set.copyOf(old.values())::contains)
                    .toList()
                    .equals(old.values());
            return onlyAdds ? inPlaceUnless(old.equals(wanted)) : Optional.of(Change.RECREATE);
        }
        if (before instanceof Domain old && after instanceof Domain wanted) {
            return old.base().equals(wanted.base()) && Objects.equals(old.collation(), wanted.collation())
                    ? inPlaceUnless(sameDefault(old, wanted) && old.notNull() == wanted.notNull())
                    : Optional.of(Change.RECREATE);
        }
        if (before instanceof CompositeType old && after instanceof CompositeType wanted) {
            return inPlaceUnless(Set.copyOf(old.attributes()).equals(Set.copyOf(wanted.attributes())));
        }
        return before.equals(after) ? Optional.empty() : Optional.of(Change.RECREATE);
    }
}
