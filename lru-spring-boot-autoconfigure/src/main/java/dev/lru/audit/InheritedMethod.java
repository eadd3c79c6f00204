package dev.lru.audit;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanUtils;
import org.springframework.util.ReflectionUtils;

/** Tells whether a method that two beans inherit can give different results on them. If not, they may share entries. */
final class InheritedMethod {

    private final ScannedBean one;
    private final ScannedBean other;
    private final ClassFiles classFiles;
    private final Set<Method> seen = new HashSet<>();

    private InheritedMethod(ScannedBean one, ScannedBean other, ClassFiles classFiles) {
        this.one = one;
        this.other = other;
        this.classFiles = classFiles;
    }

    static boolean mayDiffer(CachedMethod one, CachedMethod other, ClassFiles classFiles) {
        return new InheritedMethod(one.bean(), other.bean(), classFiles).mayDiffer(one.method(), other.method());
    }

    private boolean mayDiffer(@Nullable Method method, @Nullable Method onTheOther) {
        if (method == null || !method.equals(onTheOther)) {
            return true;
        }
        if (!seen.add(method)) {
            return false;
        }
        MethodBody body = classFiles.bodyOf(method);
        return body == null
                || body.passesThis()
                || body.fieldsRead().stream().anyMatch(name -> fieldDiffers(method.getDeclaringClass(), name))
                || body.calls().stream()
                        .anyMatch(call -> mayDiffer(call.targetIn(one.type()), call.targetIn(other.type())));
    }

    /** A bean that does not exist yet gets the benefit of the doubt. */
    private boolean fieldDiffers(Class<?> owner, String name) {
        Object target = one.target();
        Object otherTarget = other.target();
        Field field = ReflectionUtils.findField(owner, name);
        if (target == null
                || otherTarget == null
                || field == null
                || field.getType().getName().matches(".*Log(ger)?")) {
            return false;
        }
        if (!field.trySetAccessible()) {
            return true;
        }
        Object value = ReflectionUtils.getField(field, target);
        Object otherValue = ReflectionUtils.getField(field, otherTarget);
        // Two collections that are both still empty are not the same state.
        return BeanUtils.isSimpleValueType(field.getType()) ? !Objects.equals(value, otherValue) : value != otherValue;
    }
}
