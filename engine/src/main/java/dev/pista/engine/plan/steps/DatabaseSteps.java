package dev.pista.engine.plan.steps;

import static dev.pista.engine.text.Quoting.literal;
import static dev.pista.engine.text.Quoting.quote;

import dev.pista.engine.diff.Difference;
import dev.pista.engine.plan.Caution;
import dev.pista.engine.plan.action.ObjectAction;
import dev.pista.engine.schema.DefaultPrivileges;
import dev.pista.engine.schema.Extension;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Namespace;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Publication;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.ddl.Designations;
import dev.pista.engine.schema.ddl.PrivilegeDdl;
import dev.pista.engine.schema.ddl.PublicationDdl;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.function.Predicate;

/** The objects that belong to the database as a whole: schemas, extensions, publications and default privileges. */
final class DatabaseSteps {
    private final PlanDraft draft;

    DatabaseSteps(PlanDraft draft) {
        this.draft = draft;
    }

    void write(Difference change) {
        SchemaObject object = change.object();
        if (object instanceof DefaultPrivileges defaults) {
            defaultPrivileges(change, PrivilegeDdl.builtIn(defaults));
            return;
        }
        if (change.before() != null && change.drops()) {
            PendingStep step = draft.drop(
                    new ObjectAction.Drop(change.before()),
                    change.before(),
                    object instanceof Publication ? Phase.DROP_VIEW : Phase.LAST);
            if (object instanceof Extension extension) {
                step.caution(Caution.Type.DISCARDS_DATA, "Discards whatever the extension's own tables hold.");
                new ExtensionClashes(draft).beforeDropping(extension);
            } else if (change.before() instanceof Publication publication) {
                publication.tables().forEach(old -> step.provides(Fact.about(Fact.Type.UNPUBLISHED, old.table())));
            }
        }
        if (change.creates()) {
            PendingStep step = draft.create(
                    new ObjectAction.Create(object),
                    object,
                    object instanceof Namespace
                            ? Phase.SCHEMA
                            : object instanceof Extension ? Phase.EXTENSION : Phase.PUBLICATION);
            if (object instanceof Extension extension) {
                draft.inputs
                        .facts()
                        .requiredExtensions(extension.name())
                        .forEach(required -> step.follows(Fact.ready(ObjectId.global(Kind.EXTENSION, required))));
                new ExtensionClashes(draft).beforeCreating(extension);
            } else if (object instanceof Publication publication) {
                awaitLogging(step, publication);
            }
        } else if (change.after() instanceof Extension extension) {
            alterExtension(change.before(Extension.class), extension);
        } else if (change.after() instanceof Publication publication) {
            alterPublication(change.before(Publication.class), publication);
        }
    }

    private void defaultPrivileges(Difference change, DefaultPrivileges builtIn) {
        DefaultPrivileges before = change.before() == null ? builtIn : change.before(DefaultPrivileges.class);
        DefaultPrivileges after = change.after() == null ? builtIn : change.after(DefaultPrivileges.class);
        for (String sql : PrivilegeDdl.defaults(before, after)) {
            draft.add(
                            new ObjectAction.Alter(before, after, sql),
                            Phase.LAST,
                            "Change the default privileges on " + change.id().label())
                    .uses(draft.references.of(after))
                    .provides(Fact.released(change.id()));
        }
    }

    private void alterExtension(Extension before, Extension after) {
        if (after.version() != null && !after.version().equals(before.version())) {
            alter(before, after, "UPDATE TO " + literal(after.version()), Phase.EXTENSION);
        }
        if (after.schema() != null && !after.schema().equals(before.schema())) {
            alter(before, after, "SET SCHEMA " + quote(after.schema()), Phase.EXTENSION)
                    .uses(draft.references.of(after))
                    .provides(Fact.released(after.id()));
        }
    }

    /** A table whose columns or filter change leaves and comes back in one transaction, so that no change to it is missed. */
    private void alterPublication(Publication before, Publication after) {
        ObjectId id = after.id();
        Predicate<Publication.Published> inTheWay = table -> draft.repartitions.covers(table.table())
                || (draft.changes.resets(id)
                        && (table.filter() != null || !table.columns().isEmpty()));
        BiPredicate<Publication.Published, Publication.Published> stays =
                (old, wanted) -> !inTheWay.test(old) && draft.equivalence.code().samePublished(id, old, wanted);
        Publication bare = withTables(after);
        PendingStep previous = null;
        for (Publication.Published old : before.tables()) {
            if (after.tables().stream().noneMatch(wanted -> stays.test(old, wanted))) {
                previous = alter(withTables(after, old), bare, "DROP TABLE ONLY " + old.table(), Phase.DROP_VIEW)
                        .provides(Fact.about(Fact.Type.UNPUBLISHED, old.table()))
                        .after(previous)
                        .inUnit(id);
                if (draft.changes.resets(id)
                        || before.tables().stream()
                                .allMatch(table -> table.equals(old)
                                        || (table.filter() == null
                                                && table.columns().isEmpty()))) {
                    previous.provides(Fact.released(id));
                }
            }
        }
        for (String schema : before.schemas().stream()
                .filter(schema -> !after.schemas().contains(schema))
                .toList()) {
            previous = alter(bare, bare, "DROP " + PublicationDdl.schema(schema), Phase.DROP_VIEW)
                    .after(previous)
                    .inUnit(id);
        }
        Map<String, Publication> additions = new LinkedHashMap<>();
        if (!before.options().equals(after.options())) {
            additions.put(PublicationDdl.setOptions(before.options(), after.options()), bare);
        }
        after.tables().stream()
                .filter(wanted -> before.tables().stream().noneMatch(old -> stays.test(old, wanted)))
                .forEach(table -> additions.put("ADD TABLE " + PublicationDdl.table(table), withTables(after, table)));
        after.schemas().stream()
                .filter(schema -> !before.schemas().contains(schema))
                .forEach(schema -> additions.put("ADD " + PublicationDdl.schema(schema), bare));
        for (Map.Entry<String, Publication> addition : additions.entrySet()) {
            previous = draft.afterCauses(alter(bare, addition.getValue(), addition.getKey(), Phase.PUBLICATION), id)
                    .after(previous)
                    .inUnit(id)
                    .uses(draft.references.of(after));
            awaitLogging(previous, addition.getValue());
        }
    }

    private static void awaitLogging(PendingStep step, Publication publication) {
        publication.tables().forEach(added -> step.follows(Fact.about(Fact.Type.LOGGED, added.table())));
    }

    /** The states of an action hold only the table that its statement adds or drops, since no other is locked. */
    static Publication withTables(Publication publication, Publication.Published... tables) {
        return new Publication(
                publication.name(),
                publication.allTables(),
                List.of(tables),
                publication.schemas(),
                publication.options());
    }

    private PendingStep alter(SchemaObject before, SchemaObject after, String clause, Phase phase) {
        return draft.add(
                new ObjectAction.Alter(before, after, "ALTER " + Designations.of(after) + " " + clause + ";"),
                phase,
                "Change " + PlanDraft.describe(after));
    }
}
