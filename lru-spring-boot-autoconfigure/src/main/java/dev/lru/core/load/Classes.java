package dev.lru.core.load;

/** A class whose initialiser meets a stack overflow stays broken for good, so those of a call's path run at the start. */
public final class Classes {

    private Classes() {}

    /** With the classes nested in them, among which the compiler puts the table of each switch on an enum. */
    public static void initialize(Class<?>... types) {
        for (Class<?> type : types) {
            for (Class<?> member : type.getNestMembers()) {
                try {
                    Class.forName(member.getName(), true, member.getClassLoader());
                } catch (ClassNotFoundException notByName) {
                    // A native image, which has initialised it already or will do so on first use.
                }
            }
        }
    }
}
