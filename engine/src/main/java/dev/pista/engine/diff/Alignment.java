package dev.pista.engine.diff;

import static java.util.stream.Collectors.toSet;

import dev.pista.engine.database.catalog.ServerInfo;
import dev.pista.engine.diff.spelling.Speller;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.Indexes;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Namespace;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Renamer;
import dev.pista.engine.schema.Renames;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TableMember;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A database and its declarations, lined up so that the same object has the same id in both.
 *
 * @param current the database after the renames, and after its tables have left the parents that they should leave.
 *     Its texts keep the old names
 * @param future what a plan leaves: the declared objects and the others that stay, with columns in the order that they
 *     will really have
 * @param omitted the objects and columns of {@code current} that should go
 * @param doubtful the declared objects, and columns of existing tables, that may differ from {@code current}
 */
public record Alignment(
        Schema current,
        Declarations declared,
        Schema future,
        Renames renames,
        List<SchemaObject> omitted,
        List<SchemaObject> doubtful,
        Equivalence equivalence) {

    /**
     * Lines the two up.
     *
     * @param mayDrop tells the omitted objects that will really go
     * @param isOlder whether one object of the database is known to have been made before another of its kind
     * @param members those of an installed extension, by its name
     */
    public static Alignment of(
            Schema database,
            Selection selection,
            Speller speller,
            Equivalence.Rules rules,
            Predicate<SchemaObject> mayDrop,
            BiPredicate<ObjectId, ObjectId> isOlder,
            Function<String, List<ObjectId>> members) {
        ExtensionMoves moves =
                new ExtensionMoves(database, selection.declarations().schema(), members);
        Declarations declared = FormerNames.resolve(moves.follow(selection.declarations()), database);
        Renames directives = DeclaredRenames.find(database, declared, selection.omitted(database), isOlder);
        FollowingRenames following = new FollowingRenames(database, declared, moves.with(directives));
        Renames renames = following.withSequencesAndMoves();
        Schema current = new Renamer(renames).rename(database);
        declared = SerialNames.adopt(declared, current);
        HeldBack held = new HeldBack(declared, current);
        declared = held.completed(declared, selection.scope());

        List<SchemaObject> undeclared = undeclared(current, declared.schema());
        List<SchemaObject> omitted = held.mayGo(omitted(undeclared, current, declared.schema(), selection));
        Schema future = future(current, declared.schema(), undeclared, going(omitted, mayDrop));
        Texts texts = new Texts(speller, new Speller.Context(database, future, renames), declared);
        Equivalence equivalence = new Equivalence(texts, rules, current, future);
        List<SchemaObject> doubtful =
                declaredOf(equivalence.withoutUnchanged(Counterparts.of(current, declared.schema())));

        Renames all = following.withGeneratedNames(current, doubtful, equivalence);
        Schema aligned = Departures.apply(
                all.objects().equals(renames.objects()) ? current : new Renamer(all).rename(database),
                declared.schema());
        if (aligned == current) {
            return new Alignment(current, held.withWarnings(declared), future, all, omitted, doubtful, equivalence);
        }
        undeclared = undeclared(aligned, declared.schema());
        omitted = held.mayGo(omitted(undeclared, aligned, declared.schema(), selection));
        return new Alignment(
                aligned,
                held.withWarnings(declared),
                future(aligned, declared.schema(), undeclared, going(omitted, mayDrop)),
                all,
                omitted,
                declaredOf(Counterparts.of(aligned, declared.schema())),
                equivalence);
    }

    private static List<SchemaObject> declaredOf(List<Counterparts> pairs) {
        return pairs.stream().map(Counterparts::after).toList();
    }

    /** What should be created, changed or dropped: the declared objects in their order, then the omitted ones. */
    public List<Difference> differences() {
        List<Difference> differences = new ArrayList<>();
        doubtful.forEach(object -> compare(object, differences));
        omitted.forEach(object -> differences.add(Difference.drop(object)));
        return differences;
    }

    /** The same, each with all that it differs in, and then the differences in comments, owners and grants. */
    public List<Difference> differencesByAspect(@Nullable ServerInfo server) {
        List<Difference> all = new ArrayList<>();
        for (Difference found : differences()) {
            Set<Aspect> aspects = found.id().kind() == Kind.DEFAULT_PRIVILEGES
                    ? Set.of(Aspect.GRANTS)
                    : found.before() == null || found.after() == null
                            ? found.aspects()
                            : Masks.differing(found.before(), found.after(), equivalence);
            all.add(new Difference(found.id(), found.change(), found.before(), found.after(), aspects));
        }
        for (Aspect aspect : List.of(Aspect.COMMENT, Aspect.OWNER, Aspect.GRANTS)) {
            all.addAll(new AnnotationEquivalence(current, declared.schema(), server).differences(aspect));
        }
        return all;
    }

    private void compare(SchemaObject after, List<Difference> differences) {
        SchemaObject before = current.get(after.id());
        if (before == null) {
            differences.add(Difference.create(after));
        } else {
            equivalence
                    .change(before, after)
                    .ifPresent(change -> differences.add(new Difference(after.id(), change, before, after)));
        }
    }

    /** The database's objects that the files lack, and such columns of the tables that they have. */
    private static List<SchemaObject> undeclared(Schema current, Schema declared) {
        List<SchemaObject> undeclared = new ArrayList<>();
        for (SchemaObject object : current.objects()) {
            SchemaObject wanted = declared.get(object.id());
            if (wanted == null) {
                undeclared.add(object);
            } else if (object instanceof Table table && !startsWithColumnsOf((Table) wanted, table)) {
                table.columns().stream()
                        .filter(column -> !declared.has(column.id()))
                        .forEach(undeclared::add);
            }
        }
        return undeclared;
    }

    private static List<SchemaObject> omitted(
            List<SchemaObject> undeclared, Schema current, Schema declared, Selection selection) {
        Predicate<SchemaObject> isOmitted = selection.omitted(current);
        return undeclared.stream()
                .filter(object ->
                        object instanceof Column || (isOmitted.test(object) && !isImplied(object, current, declared)))
                .toList();
    }

    private static Set<ObjectId> going(List<SchemaObject> omitted, Predicate<SchemaObject> mayDrop) {
        return omitted.stream().filter(mayDrop).map(SchemaObject::id).collect(toSet());
    }

    /** Whether the object is there because of something else, so that files need not mention it. */
    private static boolean isImplied(SchemaObject object, Schema current, Schema declared) {
        if (object instanceof Namespace namespace) {
            return namespace.name().equals("public")
                    || declared.objects().stream()
                            .anyMatch(other -> other.id().schema().equals(namespace.name()));
        }
        if (object instanceof Constraint constraint && constraint.body() instanceof Constraint.Check) {
            return Departures.ancestors(declared, constraint.table()).stream()
                    .anyMatch(ancestor -> declared.has(ObjectId.member(Kind.CONSTRAINT, ancestor, constraint.name()))
                            && current.table(constraint.table()) != null);
        }
        return Indexes.parent(object) != null || object.id().equals(ObjectId.global(Kind.EXTENSION, "plpgsql"));
    }

    private static Schema future(Schema current, Schema declared, List<SchemaObject> undeclared, Set<ObjectId> going) {
        List<SchemaObject> objects = new ArrayList<>();
        for (SchemaObject object : declared.objects()) {
            objects.add(object instanceof Table table ? withPhysicalOrder(table, current, going) : object);
        }
        for (SchemaObject object : undeclared) {
            if (!(object instanceof Column)
                    && !going.contains(object.id())
                    && !(object instanceof TableMember member && going.contains(current.relationId(member.table())))) {
                objects.add(object);
            }
        }
        return declared.withObjects(objects);
    }

    private static Table withPhysicalOrder(Table table, Schema current, Set<ObjectId> going) {
        Table existing = current.table(table.name());
        if (existing == null || startsWithColumnsOf(table, existing)) {
            return table;
        }
        Map<String, Column> columns = new LinkedHashMap<>();
        existing.columns().stream()
                .filter(column -> !going.contains(column.id()))
                .forEach(column -> columns.put(column.name(), column));
        table.columns().forEach(column -> columns.put(column.name(), column));
        return table.withColumns(List.copyOf(columns.values()));
    }

    /** The usual case, in which no column goes or changes its place. */
    private static boolean startsWithColumnsOf(Table declared, Table existing) {
        List<Column> old = existing.columns();
        int same = 0;
        while (same < Math.min(old.size(), declared.columns().size())
                && old.get(same).name().equals(declared.columns().get(same).name())) {
            same++;
        }
        return same == old.size();
    }
}
