package dev.pista.engine.plan.print;

import dev.pista.engine.schema.TableSize;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Numbers, sizes and lengths of time as people read them, the same in every locale. */
public final class Words {
    private static final List<String> UNITS = List.of("kB", "MB", "GB", "TB", "PB");
    private static final int KILO = 1024;

    private Words() {}

    /** {@code 2,000,000} */
    public static String number(long number) {
        StringBuilder digits = new StringBuilder(Long.toString(number));
        for (int at = digits.length() - 3; at > (number < 0 ? 1 : 0); at -= 3) {
            digits.insert(at, ',');
        }
        return digits.toString();
    }

    /** {@code 1 row}, {@code 2 rows}, {@code 3 indexes} */
    public static String count(long number, String noun) {
        return number(number) + " " + noun + (number == 1 ? "" : noun.endsWith("x") ? "es" : "s");
    }

    /** {@code a, b and c}, or {@code a, b and 7 more} where there are more than the most. */
    public static String list(List<String> items, int most) {
        int named = items.size() > most ? most : items.size() - 1;
        return named < 1
                ? String.join("", items)
                : String.join(", ", items.subList(0, named)) + " and "
                        + (items.size() > most ? number(items.size() - most) + " more" : items.get(named));
    }

    /** As {@code pg_size_pretty} prints them: a unit is kept until the number reaches 10,240. */
    public static String bytes(long bytes) {
        if (bytes < 10 * KILO) {
            return bytes + " bytes";
        }
        long halves = bytes / (KILO / 2);
        int unit = 0;
        while (halves >= 20 * KILO - 1 && unit < UNITS.size() - 1) {
            halves /= KILO;
            unit++;
        }
        return (halves + 1) / 2 + " " + UNITS.get(unit);
    }

    /** {@code ~2,000,000 rows, 210 MB, as of 2026-09-09}, or {@code not analyzed}. */
    public static String size(@Nullable TableSize size) {
        if (size == null) {
            return "not analyzed";
        }
        String estimate = "~" + count(size.rows(), "row") + ", " + bytes(size.bytes());
        return size.asOf() == null ? estimate : estimate + ", as of " + size.asOf();
    }

    /** {@code 0:12}, {@code 5:00}, {@code 1:02:03} */
    public static String clock(Duration time) {
        return time.toHours() == 0
                ? String.format(Locale.ROOT, "%d:%02d", time.toMinutes(), time.toSecondsPart())
                : String.format(
                        Locale.ROOT, "%d:%02d:%02d", time.toHours(), time.toMinutesPart(), time.toSecondsPart());
    }
}
