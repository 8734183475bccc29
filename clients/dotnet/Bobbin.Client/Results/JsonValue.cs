using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Runtime.Serialization.Json;
using System.Xml;
using System.Xml.Linq;

namespace Bobbin.Client
{
    /// <summary>A part of an answer. What is absent reads as null, or as empty.</summary>
    public sealed class JsonValue
    {
        private static readonly JsonValue Absent =
            new JsonValue(new XElement("absent", new XAttribute("type", "null")));

        // The one JSON reader in .NET Standard 2.0 presents its input as XML.
        private readonly XElement element;

        private JsonValue(XElement element)
        {
            this.element = element;
        }

        public bool IsNull => Kind == "null";

        /// <summary>A string, or a number or Boolean as it was written.</summary>
        public string Text => IsNull || Kind == "object" || Kind == "array" ? null : element.Value;

        public IReadOnlyList<JsonValue> Items => ToList(item => item);
        public IReadOnlyDictionary<string, JsonValue> Fields => ToDictionary(field => field);

        private string Kind => (string)element.Attribute("type");

        public JsonValue this[string name]
        {
            get
            {
                XElement field = element.Elements().FirstOrDefault(child => NameOf(child) == name);
                return field == null ? Absent : new JsonValue(field);
            }
        }

        public bool ToBoolean() => Text == "true";
        public int? ToInt32() => IsNull ? default(int?) : XmlConvert.ToInt32(Text);
        public long? ToInt64() => IsNull ? default(long?) : XmlConvert.ToInt64(Text);
        public double? ToDouble() => IsNull ? default(double?) : XmlConvert.ToDouble(Text);
        public DateTimeOffset? ToTime() => IsNull ? default(DateTimeOffset?) : XmlConvert.ToDateTimeOffset(Text);

        internal DateTime? ToDay()
        {
            return IsNull ? default(DateTime?) : DateTime.ParseExact(Text, "yyyy-MM-dd", CultureInfo.InvariantCulture);
        }

        internal IReadOnlyList<T> ToList<T>(Func<JsonValue, T> read)
        {
            return element.Elements().Select(item => read(new JsonValue(item))).ToList();
        }

        internal IReadOnlyDictionary<string, T> ToDictionary<T>(Func<JsonValue, T> read)
        {
            return element.Elements().ToDictionary(NameOf, field => read(new JsonValue(field)));
        }

        internal IReadOnlyList<string> ToStrings() => ToList(item => item.Text);
        internal IReadOnlyDictionary<string, string> ToStringsByName() => ToDictionary(field => field.Text);

        internal static JsonValue Parse(byte[] json)
        {
            using (XmlReader reader = JsonReaderWriterFactory.CreateJsonReader(json, XmlDictionaryReaderQuotas.Max))
            {
                XElement root = XElement.Load(reader);
                // The reader takes a first field of this name for a hint of its own.
                foreach (XAttribute hint in root.DescendantsAndSelf().Attributes("__type").ToList())
                {
                    hint.Parent.AddFirst(new XElement(hint.Name, hint.Value));
                }
                return new JsonValue(root);
            }
        }

        // A name that XML does not allow is in an attribute.
        private static string NameOf(XElement field) => (string)field.Attribute("item") ?? field.Name.LocalName;
    }
}
