package dev.sluice.rollout.input;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.Quantity;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Holds a document against a Java type, a record or a class of Kubernetes' model, and gives each scalar its type.
 * Unlike a deserialiser, it goes on after a fault and knows what a misspelt field should have been.
 */
public final class Shape {
    private static final Pattern OCTAL = Pattern.compile("0o?([0-7]{1,4})");
    private static final Pattern QUANTITY =
            Pattern.compile("\\+?(\\d{1,20}(\\.\\d{0,20})?|\\.\\d{1,20})([KMGTPE]i|[numkMGTPE]|[eE][+-]?\\d{1,2})?");
    private static final Map<Class<?>, Map<String, Type>> FIELDS = new ConcurrentHashMap<>();

    private Shape() {}

    /** The fields of this component's type stand directly in the record that has it. */
    @Retention(RetentionPolicy.RUNTIME)
    public @interface Inline {}

    /** The same place, typed. Nulls, empty lists, faulty values and fields of type {@code Void} are left out. */
    public static Field conform(Field field, Class<?> type) {
        return field.holding(typed(field, type));
    }

    private static @Nullable Object typed(Field field, Type type) {
        if (!field.present() || type == Void.class) {
            return null;
        }
        if (type instanceof ParameterizedType generic) {
            Type[] arguments = generic.getActualTypeArguments();
            return generic.getRawType() == List.class ? list(field, arguments[0]) : map(field, arguments[1]);
        }
        Class<?> plain = (Class<?>) type;
        boolean scalar =
                plain.getPackageName().equals("java.lang") || plain == Quantity.class || plain == IntOrString.class;
        return scalar ? scalar(field, plain) : object(field, plain);
    }

    private static @Nullable Object list(Field field, Type itemType) {
        if (!(field.value() instanceof List)) {
            field.refuse("must be a list; begin each item with '- ', or write [first, second]");
        }
        List<Object> items = new ArrayList<>();
        for (Field item : field.items()) {
            item.refuseIf(!item.present(), "is an empty item; remove it");
            items.add(requireNonNullElse(typed(item, itemType), ""));
        }
        return items.isEmpty() ? null : items;
    }

    private static @Nullable Object map(Field field, Type valueType) {
        field.refuseIf(!(field.value() instanceof Map), "must be a map of 'key: value' lines");
        Map<String, Object> map = new TreeMap<>();
        for (Field entry : field.entries()) {
            map.put(entry.key(), requireNonNullElse(typed(entry.or(entry.holding("")), valueType), ""));
        }
        return map.isEmpty() ? null : map;
    }

    private static Object object(Field field, Class<?> type) {
        field.refuseIf(!(field.value() instanceof Map), "must be a map of 'field: value' lines");
        Map<String, Type> known = fieldsOf(type);
        Map<String, Object> object = new TreeMap<>();
        for (Field entry : field.entries()) {
            Type entryType = known.get(entry.key());
            if (entryType == null) {
                entry.refuse("is not a field here; " + advice(entry.key(), known));
                continue;
            }
            Object value = typed(entry, entryType);
            if (value != null) {
                object.put(entry.key(), value);
            }
        }
        return object;
    }

    private static @Nullable Object scalar(Field field, Class<?> type) {
        if (!(field.value() instanceof String text)) {
            field.refuse("must be a single value, not a list or a map; if it is text, put it in quotes");
            return null;
        }
        if (type == Boolean.class) {
            return field.flag();
        }
        if (type == Integer.class || type == Long.class || (type == IntOrString.class && text.matches("-?\\d+"))) {
            return whole(field, type == Long.class ? Long.MAX_VALUE : Integer.MAX_VALUE);
        }
        field.refuseIf(
                type == Quantity.class && !QUANTITY.matcher(text).matches(),
                "must be a quantity such as 2, 500m or 512Mi, not " + field.quoted());
        field.refuseIf(text.indexOf('\0') >= 0, "holds a NUL character; remove it");
        return text;
    }

    /** An Integer wherever one will do, which is also how it comes back from the database. */
    private static Object whole(Field field, long most) {
        Matcher octal = OCTAL.matcher(field.text());
        if (octal.matches() && (field.key().equals("mode") || field.key().equals("defaultMode"))) {
            return Integer.parseInt(octal.group(1), 8);
        }
        field.refuseIf(field.text().matches("0\\d+"), "is octal to some YAML readers; remove the leading zero");
        long number = field.wholeLong(-most, most);
        if (number == (int) number) {
            return (int) number;
        }
        return number;
    }

    /** The commonest slip after spelling is indentation, which puts a field beside its parent. */
    private static String advice(String key, Map<String, Type> known) {
        if (Spelling.nearest(key, known.keySet()).isEmpty()) {
            for (var parent : known.entrySet()) {
                Type type = parent.getValue() instanceof ParameterizedType list
                        ? list.getActualTypeArguments()[0]
                        : parent.getValue();
                if (type instanceof Class<?> plain && fieldsOf(plain).containsKey(key)) {
                    return "did you mean to indent it under '" + parent.getKey() + "'?";
                }
            }
        }
        return Spelling.advice(key, known.keySet());
    }

    /** The fields that a document may have there, by name. */
    public static Map<String, Type> fieldsOf(Class<?> type) {
        return FIELDS.computeIfAbsent(type, Shape::reflect);
    }

    private static Map<String, Type> reflect(Class<?> type) {
        Map<String, Type> fields = new TreeMap<>();
        if (type.isRecord()) {
            for (RecordComponent component : type.getRecordComponents()) {
                fields.putAll(
                        component.isAnnotationPresent(Inline.class)
                                ? reflect(component.getType())
                                : Map.of(component.getName(), component.getGenericType()));
            }
        }
        for (var declared : type.getDeclaredFields()) {
            JsonProperty property = declared.getAnnotation(JsonProperty.class);
            if (property != null) {
                fields.put(property.value(), declared.getGenericType());
            }
        }
        return fields;
    }
}
