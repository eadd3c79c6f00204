package dev.lru.autoconfigure;

import static java.util.Objects.requireNonNull;

import dev.lru.freshness.probe.SimpleKeys;
import dev.lru.switching.BootCacheClasses;
import dev.lru.switching.FormerProvider;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.cache.interceptor.SimpleKey;
import org.springframework.util.ReflectionUtils;

/** What the starter reaches by reflection. */
final class LruRuntimeHints implements RuntimeHintsRegistrar {

    @Override
    public void registerHints(RuntimeHints hints, @Nullable ClassLoader classLoader) {
        hints.reflection()
                .registerField(requireNonNull(ReflectionUtils.findField(SimpleKey.class, SimpleKeys.ARGUMENTS_FIELD)));
        hints.reflection().registerType(ShareOrAmount.class, MemberCategory.INVOKE_PUBLIC_METHODS);
        hints.reflection().registerType(Percentage.class, MemberCategory.INVOKE_PUBLIC_METHODS);
        for (String type : new String[] {
            BootCacheClasses.BOOT_3 + BootCacheClasses.CUSTOMIZER,
            BootCacheClasses.BOOT_4 + BootCacheClasses.CUSTOMIZER,
            FormerProvider.CAFFEINE_SPEC
        }) {
            hints.reflection().registerTypeIfPresent(classLoader, type, MemberCategory.INVOKE_PUBLIC_METHODS);
        }
    }
}
