package dev.pista.app.ui.controls;

import dev.pista.engine.plan.LockMode;
import dev.pista.engine.plan.locks.LockHelp;
import dev.pista.engine.workflow.review.Risk;
import java.util.EnumMap;
import java.util.Map;
import javafx.scene.control.Tooltip;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;

/** A lock mode, coloured by what it blocks, and explained on hover. */
public final class LockBadge extends Badge {
    private static final Map<LockMode, Tooltip> HELP = new EnumMap<>(LockMode.class);

    public LockBadge(LockMode lock) {
        this(lock, Tone.of(lock));
    }

    /** A lock that blocks takes the colour of its step's risk, since a brief one is no cause for alarm. */
    public LockBadge(LockMode lock, Risk risk) {
        this(lock, lock.blocksWrites() ? Tone.of(risk.level()) : Tone.SUCCESS);
    }

    private LockBadge(LockMode lock, Tone tone) {
        super(lock.label(), tone);
        getStyleClass().add("lock-badge");
        setGraphic(new FontIcon(lock.blocksWrites() ? Feather.LOCK : Feather.UNLOCK));
        setTooltip(HELP.computeIfAbsent(lock, mode -> Labels.tooltip(mode.label() + "\n" + LockHelp.describe(mode))));
        setAccessibleText(lock.label() + " lock, " + lock.consequence());
    }
}
