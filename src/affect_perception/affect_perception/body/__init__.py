"""ECG, beats and EDA in; features of the heart and the skin out, once a second."""
