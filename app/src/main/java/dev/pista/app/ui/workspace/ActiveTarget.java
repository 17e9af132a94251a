package dev.pista.app.ui.workspace;

import dev.pista.engine.database.connect.Target;

/** The database that plans are made for, under the name that the user knows it by. */
public record ActiveTarget(String name, Target target) {}
