package dev.pista.engine.plan;

/** Something about a step that its SQL and its locks do not show. */
public record Caution(Type type, String message) {
    public enum Type {
        DISCARDS_DATA,
        LOSES_PRECISION,
        /** A guard stops the step if it would change a stored value; {@link DropKind#PRECISION} for its subject lifts that. */
        CHECKS_VALUES,
        /** Clients or the server will behave differently in a way that the statement does not show. */
        SIDE_EFFECT,
        /** No server could say whether two texts mean the same, so they count as different. */
        UNVERIFIED,
        /** The check of an {@code execute} statement failed at plan time; the message is the server's error. */
        CHECK_NOT_EVALUATED,
        /** It reads or rewrites rows under a blocking lock and has no low-lock form; the message gives the way round. */
        NO_ONLINE_FORM,
        /** It reads rows under a blocking lock and has a low-lock form, but no file in which a directive could ask for it. */
        HAS_ONLINE_FORM,
        /** In a reverse plan: the object comes back, its data does not. */
        DATA_NOT_RESTORED,
        /** In a revert: the object has changed again since the run, and the step discards that change too. */
        CHANGED_SINCE
    }

    /** Whether data is gone afterwards. */
    public boolean losesData() {
        return type == Type.DISCARDS_DATA || type == Type.LOSES_PRECISION || type == Type.DATA_NOT_RESTORED;
    }
}
