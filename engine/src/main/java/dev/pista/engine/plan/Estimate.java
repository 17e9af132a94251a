package dev.pista.engine.plan;

import java.time.Duration;

/**
 * How long a step's scan, rewrite or index build may take, without any wait for its locks.
 *
 * @param source the target on which the same step ran, or the server whose rate was used
 */
public record Estimate(Duration time, Basis basis, String source) {
    /** What an estimate was scaled from. */
    public enum Basis {
        SAME_STEP,
        SERVER_RATE
    }

    /** {@code about 4 min}. It is rounded so as to promise no more than it knows. */
    public String text() {
        return about(time);
    }

    /** {@code about 4 min, from the same step on staging} */
    public String textWithBasis() {
        return text() + ", from " + origin();
    }

    /** {@code the same step on staging} */
    public String origin() {
        return (basis == Basis.SAME_STEP ? "the same step on " : "the rate of such work on ") + source;
    }

    public static String about(Duration time) {
        double seconds = time.toMillis() / 1000.0;
        if (seconds < 1) {
            return "under 1 s";
        } else if (seconds < 57.5) {
            return "about " + rounded(seconds) + " s";
        }
        return seconds < 90 * 60
                ? "about " + rounded(seconds / 60) + " min"
                : "about " + rounded(seconds / 3600) + " h";
    }

    private static long rounded(double number) {
        return number < 15 ? Math.round(number) : 5 * Math.round(number / 5);
    }
}
