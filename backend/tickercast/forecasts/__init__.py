"""The one contract that every model keeps: windows of bars in, a `Forecast` out. No TensorFlow here."""
