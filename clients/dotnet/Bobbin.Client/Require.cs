using System;

namespace Bobbin.Client
{
    internal static class Require
    {
        public static T NotNull<T>(T value, string name)
        {
            if (value == null)
            {
                throw new ArgumentNullException(name);
            }
            return value;
        }

        public static void That(bool condition, string problem)
        {
            if (!condition)
            {
                throw new ArgumentException(problem);
            }
        }
    }
}
