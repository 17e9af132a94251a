package dev.pista.engine.workflow.migration;

import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** The version of a migration as its file name spells it, such as {@code 0042}, {@code 1.4.2} or {@code 20260105093000}. */
record Version(String text) implements Comparable<Version> {
    private static final DateTimeFormatter TIMESTAMP = DateTimeFormatter.ofPattern("uuuuMMddHHmmss", Locale.ROOT);
    private static final Pattern DATED = Pattern.compile("20\\d{6}(\\d{4}|\\d{6})?");
    private static final Pattern UNIX_SECONDS = Pattern.compile("1\\d{9}");

    static Version timestamp(Instant now) {
        return new Version(TIMESTAMP.format(now.atOffset(ZoneOffset.UTC)));
    }

    /** The next version in the same scheme: the present time if this one is an earlier time, or else one more. */
    Version next(Instant now) {
        String digits = text.replaceAll("\\D", "");
        if (UNIX_SECONDS.matcher(text).matches()) {
            return later(new Version(String.valueOf(now.getEpochSecond())), incremented());
        }
        return timeOf(digits)
                .map(time -> later(withDigits(timestamp(now).text), withDigits(TIMESTAMP.format(tick(time, digits)))))
                .orElseGet(this::incremented);
    }

    private static Optional<LocalDateTime> timeOf(String digits) {
        try {
            return DATED.matcher(digits).matches()
                    ? Optional.of(LocalDateTime.parse((digits + "000000").substring(0, 14), TIMESTAMP))
                    : Optional.empty();
        } catch (DateTimeException onlyLooksLikeOne) {
            return Optional.empty();
        }
    }

    /** One day, minute or second later, whichever the digits end with. */
    private static LocalDateTime tick(LocalDateTime time, String digits) {
        return switch (digits.length()) {
            case 8 -> time.plusDays(1);
            case 12 -> time.plusMinutes(1);
            default -> time.plusSeconds(1);
        };
    }

    /** The first of the digits, between this version's separators. */
    private Version withDigits(String digits) {
        char[] shape = text.toCharArray();
        for (int i = 0, next = 0; i < shape.length; i++) {
            shape[i] = Character.isDigit(shape[i]) ? digits.charAt(next++) : shape[i];
        }
        return new Version(new String(shape));
    }

    private Version incremented() {
        int start = Math.max(text.lastIndexOf('.'), text.lastIndexOf('_')) + 1;
        String last = new BigInteger(text.substring(start)).add(BigInteger.ONE).toString();
        String padding = "0".repeat(Math.max(0, text.length() - start - last.length()));
        return new Version(text.substring(0, start) + padding + last);
    }

    private static Version later(Version one, Version other) {
        return one.compareTo(other) >= 0 ? one : other;
    }

    /** By the value of each part, so that 1.10 follows 1.9, and 01 is the same as 1.0. */
    @Override
    public int compareTo(Version other) {
        String[] ours = text.split("[._]", -1);
        String[] theirs = other.text.split("[._]", -1);
        int order = 0;
        for (int i = 0; order == 0 && i < Math.max(ours.length, theirs.length); i++) {
            order = part(ours, i).compareTo(part(theirs, i));
        }
        return order;
    }

    private static BigInteger part(String[] parts, int index) {
        return index < parts.length ? new BigInteger(parts[index]) : BigInteger.ZERO;
    }
}
