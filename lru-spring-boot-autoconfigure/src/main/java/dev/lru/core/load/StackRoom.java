package dev.lru.core.load;

/** For rare steps in which a stack overflow would go unnoticed or do lasting harm: it comes before them instead. */
public final class StackRoom {

    /** Between some 6 and 40 KB, by how this is compiled. */
    private static final int FRAMES = 400;

    private StackRoom() {}

    /** Throws a {@code StackOverflowError} if the stack is nearly used up. */
    public static void require() {
        descend(FRAMES);
    }

    private static void descend(int frames) {
        if (frames > 0) {
            descend(frames - 1);
        }
    }
}
