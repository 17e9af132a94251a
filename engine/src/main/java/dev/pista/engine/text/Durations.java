package dev.pista.engine.text;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lengths of time in Go's syntax, which flags and messages use: {@code 300ms}, {@code 1.5s}, {@code 1h30m}. */
public final class Durations {
    private static final Pattern PART = Pattern.compile("([0-9]+\\.?[0-9]*|\\.[0-9]+)(ns|us|µs|μs|ms|s|m|h)");

    private Durations() {}

    /** Only {@code 0} may lack a unit. */
    public static Duration parse(String text) {
        String unsigned = text.startsWith("-") || text.startsWith("+") ? text.substring(1) : text;
        if (unsigned.equals("0")) {
            return Duration.ZERO;
        }
        BigDecimal nanos = BigDecimal.ZERO;
        Matcher part = PART.matcher(unsigned);
        int at = 0;
        do {
            if (!part.region(at, unsigned.length()).lookingAt()) {
                throw new PistaException("invalid duration \"" + text + "\": write it as 300ms, 5s or 1h30m");
            }
            nanos = nanos.add(new BigDecimal(part.group(1)).multiply(BigDecimal.valueOf(nanosIn(part.group(2)))));
            at = part.end();
        } while (at < unsigned.length());
        if (nanos.compareTo(BigDecimal.valueOf(Long.MAX_VALUE)) > 0) {
            throw new PistaException("invalid duration \"" + text + "\": too long");
        }
        Duration duration = Duration.ofNanos(nanos.longValue());
        if (text.startsWith("-") && !duration.isZero()) {
            throw new PistaException("must not be negative: -" + format(duration));
        }
        return duration;
    }

    /** {@code 0s}, {@code 12ms}, {@code 1.234s}, {@code 5m0s}, {@code 1h0m0s} */
    public static String format(Duration duration) {
        long nanos = duration.toNanos();
        if (nanos == 0) {
            return "0s";
        } else if (nanos < nanosIn("us")) {
            return nanos + "ns";
        } else if (nanos < nanosIn("ms")) {
            return decimal(nanos, 3) + "µs";
        } else if (nanos < nanosIn("s")) {
            return decimal(nanos, 6) + "ms";
        }
        String hours = duration.toHours() > 0 ? duration.toHours() + "h" : "";
        String minutes = duration.toMinutes() > 0 ? duration.toMinutesPart() + "m" : "";
        return hours + minutes + decimal(nanos % nanosIn("m"), 9) + "s";
    }

    private static long nanosIn(String unit) {
        return switch (unit) {
            case "ns" -> 1;
            case "ms" -> 1_000_000;
            case "s" -> TimeUnit.SECONDS.toNanos(1);
            case "m" -> TimeUnit.MINUTES.toNanos(1);
            case "h" -> TimeUnit.HOURS.toNanos(1);
            default -> 1_000;
        };
    }

    private static String decimal(long unscaled, int scale) {
        return BigDecimal.valueOf(unscaled, scale).stripTrailingZeros().toPlainString();
    }
}
