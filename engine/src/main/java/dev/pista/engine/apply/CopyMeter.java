package dev.pista.engine.apply;

import java.time.Duration;

/** Works out the speed of a copy, and the time left, from its latest batches. Time in which it waits does not count. */
final class CopyMeter {
    /** The weight that the batches before keep with each new one. About the last five seconds decide. */
    private static final double MEMORY = 0.98;

    private static final int FEWEST_BATCHES = 3;

    record Position(long rows, long pages, long allPages) {}

    private Position last;
    private double rows;
    private double pages;
    private double seconds;
    private int batches;

    CopyMeter(Position start) {
        last = start;
    }

    ApplyEvent.CopyProgress after(int index, Position now, Duration took) {
        rows = rows * MEMORY + (double) (now.rows() - last.rows());
        pages = pages * MEMORY + (double) (now.pages() - last.pages());
        seconds = seconds * MEMORY + Math.max(1, took.toNanos()) / 1e9;
        last = now;
        Duration left = ++batches < FEWEST_BATCHES || pages <= 0
                ? null
                : Duration.ofMillis(Math.round((double) (now.allPages() - now.pages()) * seconds / pages * 1000));
        return new ApplyEvent.CopyProgress(
                index,
                now.rows(),
                (int) (100 * now.pages() / Math.max(1, now.allPages())),
                Math.round(rows / seconds),
                left);
    }
}
