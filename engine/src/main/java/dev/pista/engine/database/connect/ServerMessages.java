package dev.pista.engine.database.connect;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/**
 * What is noted or changed in one session's messages before the driver sees them. Text is handled as Latin-1, which
 * leaves every byte as it is.
 */
final class ServerMessages {
    private static final byte AUTHENTICATION = 'R';
    private static final byte PARAMETER_STATUS = 'S';
    private static final byte NOTICE = 'N';
    private static final byte ERROR = 'E';

    private static final int AUTHENTICATED = 0;
    /** In clear text, by MD5 and by SCRAM. */
    private static final Set<Integer> PASSWORD_REQUESTS = Set.of(3, 5, 10);

    private static final char SEVERITY = 'S';
    private static final char UNTRANSLATED_SEVERITY = 'V';
    private static final char SQLSTATE = 'C';
    private static final char DETAIL = 'D';
    private static final char SOURCE_FILE = 'F';

    private volatile boolean awaitsPassword;

    /** Whether the server has asked for a password, and has not accepted one. */
    boolean awaitsPassword() {
        return awaitsPassword;
    }

    boolean wants(byte type) {
        return type == AUTHENTICATION || type == PARAMETER_STATUS || type == NOTICE || type == ERROR;
    }

    byte[] edit(byte type, byte[] body) {
        if (type == AUTHENTICATION) {
            int code = body.length < Integer.BYTES ? -1 : ByteBuffer.wrap(body).getInt();
            awaitsPassword = code != AUTHENTICATED && (awaitsPassword || PASSWORD_REQUESTS.contains(code));
            return body;
        }
        String text = new String(body, ISO_8859_1);
        return (type == PARAMETER_STATUS ? status(text) : report(type, text)).getBytes(ISO_8859_1);
    }

    /** The driver hangs up on any other style, since it could not parse dates. We never ask it to. */
    private static String status(String text) {
        return text.startsWith("DateStyle\0") ? "DateStyle\0ISO\0" : text;
    }

    private static String report(byte type, String text) {
        Map<Character, String> fields = new LinkedHashMap<>();
        for (String field : text.split("\0", -1)) {
            if (!field.isEmpty()) {
                fields.put(field.charAt(0), field.substring(1));
            }
        }
        // The driver shows only the severity that lc_messages has translated, by which no warning can be recognised.
        if (type == NOTICE && fields.containsKey(UNTRANSLATED_SEVERITY)) {
            fields.put(SEVERITY, fields.get(UNTRANSLATED_SEVERITY));
        }
        if (quotesWholeRow(fields)) {
            fields.replace(DETAIL, "The failing row is not shown.");
        }
        StringBuilder edited = new StringBuilder();
        fields.forEach((code, value) -> edited.append(code).append(value).append('\0'));
        return edited.append('\0').toString();
    }

    /**
     * A row that breaks NOT NULL, a check, a partition's bound or a view's check option, or that a concurrent refresh
     * finds twice. Errors end up in logs and in the history, where the row's other columns do not belong.
     */
    private static boolean quotesWholeRow(Map<Character, String> fields) {
        return switch (fields.getOrDefault(SOURCE_FILE, "")) {
            case "execMain.c" -> fields.getOrDefault(SQLSTATE, "").matches("23502|23514|44000");
            case "matview.c" -> fields.getOrDefault(SQLSTATE, "").equals("21000");
            default -> false;
        };
    }
}
