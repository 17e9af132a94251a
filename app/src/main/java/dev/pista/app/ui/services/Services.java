package dev.pista.app.ui.services;

import java.util.Map;

/**
 * The collaborators that features share.
 *
 * @param environment the variables of the process
 */
public record Services(
        UserDirectories directories,
        Map<String, String> environment,
        Background background,
        Errors errors,
        Dialogs dialogs,
        Commands commands,
        SettingsStore settings) {

    /** Reads the settings file, so it is not for the FX thread. */
    public static Services create(UserDirectories directories, Map<String, String> environment, Dialogs dialogs) {
        Errors errors = new Errors(directories.data().resolve("errors.log"));
        String password = environment.get("PGPASSWORD");
        if (password != null) {
            errors.addSecret(password);
        }
        Background background = new Background(errors);
        SettingsStore settings = new SettingsStore(directories.config().resolve("settings.json"), background, errors);
        return new Services(directories, environment, background, errors, dialogs, new Commands(), settings);
    }
}
