package dev.pista.engine.database.catalog;

import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.text.Diagnostic;
import org.jspecify.annotations.Nullable;

/**
 * Something in a database that the model cannot hold.
 *
 * @param what such as {@code the security label of view public.v}
 * @param holder the object of the model that it would be lost with; null if there is none
 * @param outsidePrivileges whether it is privileges on what an extension or PostgreSQL itself has made
 */
public record Unread(String what, @Nullable ObjectId holder, boolean outsidePrivileges) {

    /** Whether the holder is a partition whose concurrent detach was cut short, which a plan finishes. */
    public boolean isUnfinishedDetach() {
        return holder != null && what.startsWith("the unfinished DETACH of ");
    }

    public String message() {
        return what + " is not supported: it is neither compared nor dumped";
    }

    public Diagnostic warning() {
        return Diagnostic.warning(message(), null);
    }
}
