using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Runtime.Serialization.Json;
using System.Xml;

namespace Bobbin.Client.Http
{
    /// <summary>
    /// A request's body, or a part of it. A null or an empty list or dictionary is left out, but an array is always
    /// sent.
    /// </summary>
    internal sealed class JsonObject : Dictionary<string, object>
    {
        public JsonObject()
        {
        }

        public JsonObject(IDictionary<string, object> fields) : base(fields)
        {
        }

        /// <summary>Those in this object and in all that it holds.</summary>
        public IEnumerable<Resource> Resources => ResourcesIn(this);

        public JsonObject With(IEnumerable<KeyValuePair<string, object>> more)
        {
            foreach (KeyValuePair<string, object> field in more)
            {
                this[field.Key] = field.Value;
            }
            return this;
        }

        /// <summary>
        /// A copy that shares no collection with the caller, who may change them while files are uploaded.
        /// </summary>
        public JsonObject Snapshot() => (JsonObject)Copy(this);

        public byte[] ToBytes(IReadOnlyDictionary<Resource, JsonObject> uploaded = null)
        {
            var bytes = new MemoryStream();
            using (XmlWriter writer = JsonReaderWriterFactory.CreateJsonWriter(bytes))
            {
                writer.WriteStartElement("root");
                Write(writer, Snapshot(), uploaded);
                writer.WriteEndElement();
            }
            return bytes.ToArray();
        }

        private static IEnumerable<Resource> ResourcesIn(object value)
        {
            IEnumerable<object> parts = (value as JsonObject)?.Values ?? value as IEnumerable<object>;
            return parts?.SelectMany(ResourcesIn) ?? new[] { value }.OfType<Resource>();
        }

        private static object Copy(object value)
        {
            value = Plain(value);
            if (value is IDictionary fields)
            {
                IEnumerable<string> names = fields.Keys.Cast<string>().Where(name => !IsUnset(fields[name]));
                return new JsonObject(names.ToDictionary(name => name, name => Copy(fields[name])));
            }
            return value is IEnumerable items && !(value is string) ? items.Cast<object>().Select(Copy).ToArray()
                                                                    : value;
        }

        private static void Write(XmlWriter writer, object value, IReadOnlyDictionary<Resource, JsonObject> uploaded)
        {
            if (value is Resource resource)
            {
                Write(writer, uploaded[resource].Snapshot(), uploaded);
            }
            else if (value is JsonObject fields)
            {
                writer.WriteAttributeString("type", "object");
                foreach (string name in fields.Keys)
                {
                    writer.WriteStartElement("a", "item", "item");
                    writer.WriteAttributeString("item", name);
                    Write(writer, fields[name], uploaded);
                    writer.WriteEndElement();
                }
            }
            else if (value is object[] items)
            {
                writer.WriteAttributeString("type", "array");
                foreach (object item in items)
                {
                    writer.WriteStartElement("item");
                    Write(writer, item, uploaded);
                    writer.WriteEndElement();
                }
            }
            else
            {
                WriteScalar(writer, value);
            }
        }

        private static void WriteScalar(XmlWriter writer, object value)
        {
            if (value == null)
            {
                writer.WriteAttributeString("type", "null");
            }
            else if (value is bool flag)
            {
                writer.WriteAttributeString("type", "boolean");
                writer.WriteValue(flag);
            }
            else
            {
                Require.That(value is IConvertible, $"A request cannot hold a {value.GetType()}");
                writer.WriteAttributeString("type", value is string || value is char ? "string" : "number");
                writer.WriteString(Convert.ToString(value, CultureInfo.InvariantCulture));
            }
        }

        private static bool IsUnset(object value) => value == null ||
            (value is ICollection all && all.Count == 0 && !(all is Array));

        private static object Plain(object value)
        {
            if (value is TimeSpan span)
            {
                return Route.Duration(span);
            }
            if (value is DateTime day)
            {
                return day.ToString("yyyy-MM-dd", CultureInfo.InvariantCulture);
            }
            if (value is Enum)
            {
                string name = value.ToString();
                return char.ToLowerInvariant(name[0]) + name.Substring(1);
            }
            return (value as Value)?.Json ?? (value as Uri)?.OriginalString ?? value;
        }
    }
}
