package dev.pista.engine.plan.steps;

import static dev.pista.engine.text.Quoting.quote;

import dev.pista.engine.database.catalog.Unread;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Publication;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.Table;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Declines the online rewrite of a table that a copy cannot replace soundly, and says what to do instead. */
final class RewriteLimits {
    static final String TWO_APPLIES = "Make the two changes in separate applies";

    private final PlanDraft draft;
    private final RewrittenTable table;

    RewriteLimits(PlanDraft draft, RewrittenTable table) {
        this.draft = draft;
        this.table = table;
    }

    void check() {
        table.before().forEach(this::checkOld);
        table.after().forEach(this::checkNew);
        for (Schema schema : List.of(draft.current, draft.future)) {
            schema.all(Publication.class).stream()
                    .filter(Publication::allTables)
                    .findFirst()
                    .ifPresent(publication -> {
                        throw table.declined("publication " + quote(publication.name())
                                + " is FOR ALL TABLES, and would send the copy"
                                + " to its subscribers. Have it list its tables or their schemas");
                    });
        }
        Set<ObjectId> parts = RewrittenTable.parts(table.before(), draft.current);
        for (Unread unread : draft.inputs.snapshot().unread()) {
            ObjectId holder = unread.holder() == null
                    ? null
                    : draft.inputs.alignment().renames().apply(unread.holder());
            if (holder != null
                    && (parts.contains(holder) || (holder.isMember() && table.covers(holder.parentName())))) {
                throw table.declined(
                        "the copy would not have " + unread.what() + ". Remove that, and set it again afterwards");
            }
        }
        parts.stream().filter(draft.changes::isStale).findFirst().ifPresent(stale -> {
            throw table.declined(draft.describe(stale) + " rests on a function that this plan changes."
                    + " Give the new function another name");
        });
        requireDistinctNames(table.before(), draft.current);
        requireDistinctNames(table.after(), draft.future);
    }

    private void checkOld(Table old) {
        Name inDatabase = draft.inputs.nameInDatabase(old.id());
        if (!old.inherits().isEmpty()) {
            throw table.declined(old.name() + " inherits from " + old.inherits().get(0)
                    + ". Take it out of its INHERITS for as long as the change takes");
        } else if (old.foreign() != null) {
            throw table.declined(
                    "its partition " + old.name() + " is a foreign table. Detach it for as long as the change takes");
        } else if (draft.inputs.facts().isSubscribed(inDatabase)) {
            throw table.declined("a subscription writes to " + old.name() + ", and would not find the new table."
                    + " Take the table out of the subscription first");
        } else if (old.rowSecurity().forced() && draft.inputs.facts().hidesRows(inDatabase)) {
            throw table.declined("row security is forced on " + old.name() + ", and would hide rows from the copy."
                    + " Connect as a role with BYPASSRLS");
        }
    }

    private void checkNew(Table wanted) {
        if (!wanted.inherits().isEmpty()
                || wanted.foreign() != null
                || (wanted.partition() != null && wanted.name().equals(table.name()))) {
            throw table.declined(wanted.name() + " also gets a new parent. " + TWO_APPLIES);
        } else if (draft.current.has(wanted.id())
                && table.before().stream().noneMatch(old -> old.name().equals(wanted.name()))) {
            throw table.declined(wanted.name() + " is also attached to it. " + TWO_APPLIES);
        }
    }

    /** The tables and their indexes pass through one schema. */
    private void requireDistinctNames(List<Table> tables, Schema schema) {
        Set<String> names = new HashSet<>();
        for (ObjectId part : RewrittenTable.parts(tables, schema)) {
            if (!part.isMember() && !names.add(part.name())) {
                throw table.declined(
                        "two of its partitions or indexes are called " + quote(part.name()) + ". Rename one of them");
            }
        }
    }
}
