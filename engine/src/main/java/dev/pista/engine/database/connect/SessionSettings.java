package dev.pista.engine.database.connect;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** The settings that a session is given at login, and so returns to at {@code RESET ALL}. */
final class SessionSettings {
    private SessionSettings() {}

    static Map<String, String> atLogin(Target target) {
        Map<String, String> settings = new LinkedHashMap<>();
        chosen(target, Keyword.TIMEZONE).ifPresent(zone -> settings.put("TimeZone", zone));
        chosen(target, Keyword.DATESTYLE).ifPresent(style -> settings.put("DateStyle", style));
        // Files are read with standard strings, and the server must find the same statements in their text.
        settings.put("standard_conforming_strings", "on");
        return settings;
    }

    /** For GSSAPI encryption, under which the driver's startup message is out of our reach. False if it cannot be done. */
    static boolean setAfterLogin(Connection connection, Target target) throws SQLException {
        if (chosen(target, Keyword.TIMEZONE).isEmpty()
                || chosen(target, Keyword.DATESTYLE).isEmpty()) {
            return false;
        }
        for (Map.Entry<String, String> setting : atLogin(target).entrySet()) {
            if (!Connections.setForSession(connection, setting.getKey(), setting.getValue())) {
                return false;
            }
        }
        return true;
    }

    /** As in libpq, {@code default} leaves the choice to the server. */
    private static Optional<String> chosen(Target target, Keyword keyword) {
        return target.value(keyword).filter(value -> !value.equalsIgnoreCase("default"));
    }
}
