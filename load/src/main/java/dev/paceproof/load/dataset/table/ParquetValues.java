package dev.paceproof.load.dataset.table;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.stream.IntStream;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Turns a Parquet row into JSON. A null is left out, since a struct has every member that any row of its file has. */
final class ParquetValues {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    /** Of the day from which an INT96 time counts, at the Unix epoch. */
    private static final long JULIAN_EPOCH_DAY = 2_440_588;

    private ParquetValues() {}

    static ObjectNode of(Group struct) {
        ObjectNode object = NODES.objectNode();
        GroupType type = struct.getType();
        for (int field = 0; field < type.getFieldCount(); field++) {
            if (type.getType(field).isRepetition(Type.Repetition.REPEATED)) {
                object.set(type.getFieldName(field), repeated(struct, field));
            } else if (struct.getFieldRepetitionCount(field) > 0) {
                object.set(type.getFieldName(field), value(struct, field, 0));
            }
        }
        return object;
    }

    private static ArrayNode repeated(Group parent, int field) {
        ArrayNode list = NODES.arrayNode();
        IntStream.range(0, parent.getFieldRepetitionCount(field)).forEach(i -> list.add(value(parent, field, i)));
        return list;
    }

    private static JsonNode value(Group parent, int field, int index) {
        Type type = parent.getType().getType(field);
        if (type.isPrimitive()) {
            return primitive(parent, field, index, type.asPrimitiveType());
        }
        Group group = parent.getGroup(field, index);
        return switch (type.getLogicalTypeAnnotation()) {
            case LogicalTypeAnnotation.ListLogicalTypeAnnotation _ -> list(group);
            case LogicalTypeAnnotation.MapLogicalTypeAnnotation _ -> {
                ObjectNode map = NODES.objectNode();
                repeated(group, 0).forEach(pair -> map.set(pair.path("key").asString(""), pair.get("value")));
                yield map;
            }
            case null, default -> of(group);
        };
    }

    /** Each element is wrapped in a group of one field, except by old writers. */
    private static ArrayNode list(Group group) {
        Type element = group.getType().getType(0);
        ArrayNode list = repeated(group, 0);
        if (element.isPrimitive()
                || element.asGroupType().getFieldCount() > 1
                || element.getName().equals("array")) {
            return list;
        }
        ArrayNode unwrapped = NODES.arrayNode();
        list.forEach(wrapper -> unwrapped.add(wrapper.get(element.asGroupType().getFieldName(0))));
        return unwrapped;
    }

    private static JsonNode primitive(Group row, int field, int index, PrimitiveType type) {
        LogicalTypeAnnotation meaning = type.getLogicalTypeAnnotation();
        return switch (type.getPrimitiveTypeName()) {
            case BOOLEAN -> NODES.booleanNode(row.getBoolean(field, index));
            case INT32 -> whole(BigInteger.valueOf(row.getInteger(field, index)), meaning);
            case INT64 -> whole(BigInteger.valueOf(row.getLong(field, index)), meaning);
            // By its digits, or 0.7 would be sent as 0.699999988.
            case FLOAT -> NODES.numberNode(Double.parseDouble(Float.toString(row.getFloat(field, index))));
            case DOUBLE -> NODES.numberNode(row.getDouble(field, index));
            case INT96 -> {
                ByteBuffer time = row.getInt96(field, index).toByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
                long nanos = time.getLong();
                yield NODES.stringNode(Instant.ofEpochSecond((time.getInt() - JULIAN_EPOCH_DAY) * 86_400, nanos)
                        .toString());
            }
            case BINARY, FIXED_LEN_BYTE_ARRAY ->
                switch (meaning) {
                    case null -> NODES.binaryNode(row.getBinary(field, index).getBytes());
                    case LogicalTypeAnnotation.DecimalLogicalTypeAnnotation _ ->
                        whole(new BigInteger(row.getBinary(field, index).getBytes()), meaning);
                    default -> NODES.stringNode(row.getBinary(field, index).toStringUsingUTF8());
                };
        };
    }

    private static JsonNode whole(BigInteger number, @Nullable LogicalTypeAnnotation meaning) {
        return switch (meaning) {
            case LogicalTypeAnnotation.DecimalLogicalTypeAnnotation decimal ->
                NODES.numberNode(new BigDecimal(number, decimal.getScale()).doubleValue());
            case LogicalTypeAnnotation.TimestampLogicalTypeAnnotation time ->
                NODES.stringNode(Instant.EPOCH
                        .plus(
                                number.longValue(),
                                ChronoUnit.valueOf(time.getUnit().name()))
                        .toString());
            case null, default ->
                number.bitLength() < Integer.SIZE
                        ? NODES.numberNode(number.intValue())
                        : NODES.numberNode(number.longValue());
        };
    }
}
