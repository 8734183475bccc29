[assembly:System.CLSCompliant(true)]
