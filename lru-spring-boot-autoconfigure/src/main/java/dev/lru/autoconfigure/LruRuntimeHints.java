package dev.lru.autoconfigure;

import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;

/** The classes that the auto-configuration calls by reflection. */
final class LruRuntimeHints implements RuntimeHintsRegistrar {

    @Override
    public void registerHints(RuntimeHints hints, @Nullable ClassLoader classLoader) {
        for (String type : new String[] {
            BootCacheClasses.BOOT_3 + BootCacheClasses.CUSTOMIZER,
            BootCacheClasses.BOOT_4 + BootCacheClasses.CUSTOMIZER,
            FormerProvider.CAFFEINE_SPEC
        }) {
            hints.reflection().registerTypeIfPresent(classLoader, type, MemberCategory.INVOKE_PUBLIC_METHODS);
        }
    }
}
