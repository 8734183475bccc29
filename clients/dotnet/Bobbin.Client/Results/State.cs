using System;

namespace Bobbin.Client
{
    /// <summary>Not an enum, since a later gateway may add states. Such a state keeps its name.</summary>
    public struct State : IEquatable<State>
    {
        public static readonly State Waiting = new State("WAITING");
        public static readonly State Ready = new State("READY");
        public static readonly State Running = new State("RUNNING");
        public static readonly State Cancelling = new State("CANCELLING");
        public static readonly State Success = new State("SUCCESS");
        public static readonly State Failed = new State("FAILED");
        public static readonly State DependentFailed = new State("DEPENDENT_FAILED");
        public static readonly State Cancelled = new State("CANCELLED");

        private readonly string name;

        public State(string name)
        {
            this.name = name?.ToUpperInvariant();
        }

        internal bool IsKnownFinal => this == Success || this == Failed || this == DependentFailed || this == Cancelled;
        internal bool IsKnownUnfinished => this == Waiting || this == Ready || this == Running || this == Cancelling;

        public static bool operator ==(State left, State right) => left.Equals(right);
        public static bool operator !=(State left, State right) => !left.Equals(right);

        public bool Equals(State other) => name == other.name;
        public override bool Equals(object obj) => obj is State other && Equals(other);
        public override int GetHashCode() => ToString().GetHashCode();
        public override string ToString() => name ?? "";
    }
}
