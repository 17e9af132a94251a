package dev.pista.engine.catalog;

/** The server and the session that a snapshot was read through. */
public record ServerInfo(int majorVersion, String version, String database, String user, boolean standby) {}
